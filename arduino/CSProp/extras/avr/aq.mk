# AQ's test driver in every build, and the programs for a Mega 2560. Whoever builds one first writes
# its headers with `csprop.jar aq header`: the tests in NODES, and the benchmark in BENCH_NODES.
NODES := $(BUILD)/nodes
BENCH_NODES := $(BUILD)/avr-rows/nodes

# What AQ needs of the library, and what the rows do.
AQ_SOURCES := $(filter $(addprefix csprop/,aq/% bytes.% hash.% kernels% progress.% random.% sha256.% \
  words.% curve/curve% curve/%.S),$(LIBRARY))
ROW_SOURCES := $(filter-out csprop/dns/% csprop/tls_%,$(filter csprop/%,$(LIBRARY)))
AQ_DRIVER := test/aq_driver.cpp test/aq_arithmetic.cpp test/aq_damage.cpp
AQ_HOST := $(AQ_DRIVER) test/driver_main.cpp $(filter %.cpp,$(AQ_SOURCES))

AQ_NODE_OBJECTS := $(foreach build,host secrecy thumb avr,$(BUILD)/$(build)/test/aq_driver.cpp.o) \
  $(BUILD)/avr/general.o
$(AQ_NODE_OBJECTS): $(wildcard $(NODES)/*.h)
$(AQ_NODE_OBJECTS): COMMON += -I$(NODES)
$(AQ_NODE_OBJECTS): THUMB += -I$(NODES)

$(BUILD)/host/aq_driver: $(AQ_HOST:%=$(BUILD)/host/%.o)
	$(HOST) $^ -o $@

$(BUILD)/thumb/aq_driver.elf: $(patsubst %,$(BUILD)/thumb/%.o,$(AQ_DRIVER) board/runtime.cpp $(AQ_SOURCES))
	$(LINK) -T roomy.ld -e serve $^ -o $@

# For Valgrind: the machine code that a user would get, with no sanitizer.
$(BUILD)/secrecy/%.o: % $(HEADERS)
	@mkdir -p $(@D)
	clang++ -O2 $(COMMON) -c $< -o $@

$(BUILD)/secrecy/aq_driver: $(patsubst %,$(BUILD)/secrecy/%.o,test/aq_secrecy.cpp $(AQ_HOST))
	clang++ $^ -o $@

$(BUILD)/host/simulator: avr/simulator.cpp avr/port.h
	@mkdir -p $(@D)
	clang++ -O2 $(COMMON) $< -lsimavr -o $@

# The flags of Arduino's AVR core. This compiler's -Wconversion faults every sum of two bytes.
MEGA := avr-g++ -mmcu=atmega2560 -Os -flto -ffunction-sections -fdata-sections -fno-threadsafe-statics
MEGA_COMPILE = $(MEGA) $(filter-out -Wconversion,$(COMMON))

$(BUILD)/avr/%.o: % $(HEADERS)
	@mkdir -p $(@D)
	$(MEGA_COMPILE) -c $< -o $@

$(BUILD)/avr-portable/%.o: % $(HEADERS)
	@mkdir -p $(@D)
	$(MEGA_COMPILE) -DCSPROP_PORTABLE -c $< -o $@

$(BUILD)/avr/aq_driver.elf: $(patsubst %,$(BUILD)/avr/%.o,$(AQ_DRIVER) avr/driver_main.cpp $(AQ_SOURCES))
	$(MEGA) -Wl,--gc-sections $^ -o $@

# A Mega has no room for both tables, so this driver has the other one.
$(BUILD)/avr/general.o: test/aq_driver.cpp $(HEADERS)
	@mkdir -p $(@D)
	$(MEGA_COMPILE) -DONLY_GENERAL -c $< -o $@

$(BUILD)/avr/aq_general_driver.elf: $(BUILD)/avr/general.o $(patsubst %,$(BUILD)/avr/%.o, \
    $(filter-out test/aq_driver.cpp,$(AQ_DRIVER)) avr/driver_main.cpp $(AQ_SOURCES))
	$(MEGA) -Wl,--gc-sections $^ -o $@

# A program is named for its function in avr/rows.cpp and for its node's header, as in seal.bpv.elf.
MEGA_ROW = $(MEGA_COMPILE) -Wl,--gc-sections -Iavr -I$(BENCH_NODES) -DROW=$(basename $*) \
  '-DNODE="$(subst .,,$(suffix $*)).h"' $(filter-out %.h %.inc Makefile,$^) -o $@
MEGA_ROW_INPUTS := avr/rows.cpp $(HEADERS) $(wildcard $(BENCH_NODES)/*.h)

$(BUILD)/avr-rows/%.portable: $(MEGA_ROW_INPUTS) $(ROW_SOURCES:%=$(BUILD)/avr-portable/%.o)
	$(MEGA_ROW)

$(BUILD)/avr-rows/%.elf: $(MEGA_ROW_INPUTS) $(ROW_SOURCES:%=$(BUILD)/avr/%.o)
	$(MEGA_ROW)

# These two are only for an AVR, and are linted as such.
$(BUILD)/tidy/extras/avr/rows.cpp.ok $(BUILD)/tidy/extras/avr/driver_main.cpp.ok: COMMON += \
  --target=avr -mmcu=atmega2560 -isystem /usr/lib/avr/include -Iavr -Wno-avr-rtlib-linking-quirks -DROW=begin
