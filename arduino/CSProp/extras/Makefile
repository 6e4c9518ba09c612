# Builds the tests and benchmarks without a board, in arduino/build. Paths are relative, so that
# the checkout's own may hold spaces.
BUILD := ../../build
PEERS := $(BUILD)/peers
SRC := ../src
SCRIPTS := ../../../scripts
M0 := $(SCRIPTS)/m0

LIBRARY := $(patsubst $(SRC)/%,%,$(shell find $(SRC) -name '*.cpp' -o -name '*.S'))
HEADERS := $(shell find .. -name '*.h' -o -name '*.inc') Makefile
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Werror
COMMON := -std=gnu++11 -fno-exceptions -fno-rtti -I$(SRC) $(WARNINGS)

.SECONDARY:
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PHONY: lint venv rows format

vpath %.cpp $(SRC)
vpath %.S $(SRC)

# The host, under sanitizers. Every object can serve a fuzzer.
HOST := clang++ -O2 -g -fsanitize=address,undefined -fno-sanitize-recover=all

$(BUILD)/host/%.cpp.o: %.cpp $(HEADERS)
	@mkdir -p $(@D)
	$(HOST) $(COMMON) -Iboard $(if $(findstring kernels,$<),,-fsanitize=fuzzer-no-link) -c $< -o $@

$(BUILD)/host/libcsprop.a: $(patsubst %,$(BUILD)/host/%.o,$(filter %.cpp,$(LIBRARY)))
	rm -f $@ && ar rcs $@ $^

DRIVER := test/driver.cpp.o test/curve_operations.cpp.o

HOST_DRIVER := $(addprefix $(BUILD)/host/,$(DRIVER) test/driver_main.cpp.o libcsprop.a)
KERNELS := $(filter %kernels_portable.cpp %kernels_wide.cpp,$(LIBRARY))

# The library has the kernels of this processor. These drivers have those of a small board, and of
# Linux on 32 bits.
$(BUILD)/host/portable/%.o: % $(HEADERS)
	@mkdir -p $(@D)
	$(HOST) $(COMMON) -DCSPROP_PORTABLE -c $< -o $@

$(BUILD)/host/wide32/%.o: % $(HEADERS)
	@mkdir -p $(@D)
	$(HOST) $(COMMON) -U__SIZEOF_INT128__ -c $< -o $@

$(BUILD)/host/driver: $(KERNELS:%=$(BUILD)/host/portable/%.o) $(HOST_DRIVER)
	$(HOST) $^ -o $@

$(BUILD)/host/driver_wide32: $(KERNELS:%=$(BUILD)/host/wide32/%.o) $(HOST_DRIVER)
	$(HOST) $^ -o $@

$(BUILD)/host/driver_wide: $(HOST_DRIVER)
	$(HOST) $^ -o $@

$(BUILD)/host/network_driver: $(addprefix $(BUILD)/host/,test/network_driver.cpp.o test/driver_main.cpp.o \
    test/client_operations.cpp.o test/host_network.cpp.o board/network.cpp.o libcsprop.a)
	$(HOST) $^ -lbearssl -lcrypto -o $@

$(BUILD)/host/fuzz_%: $(BUILD)/host/test/fuzz_%.cpp.o $(BUILD)/host/libcsprop.a
	$(HOST) -fsanitize=fuzzer $^ -o $@

# The Cortex-M0+, with the flags of Arduino's SAMD core.
CPU := -mcpu=cortex-m0plus -mthumb -Os -ffunction-sections -fdata-sections
THUMB := arm-none-eabi-g++ $(CPU) $(COMMON) -fno-threadsafe-statics -Iboard -isystem $(PEERS)/bearssl/inc
LINK := arm-none-eabi-gcc $(CPU) -nostartfiles --specs=nano.specs -Wl,--gc-sections -Lboard
GROUPED = -Wl,--start-group $(filter-out %.ld,$^) -Wl,--end-group

$(BUILD)/thumb/%.o: % $(HEADERS)
	@mkdir -p $(@D)
	$(THUMB) -c $< -o $@

SKETCH := -DARDUINO_SAMD_MKRWIFI1010 -DCSPROP_SKETCH -include Arduino.h

$(BUILD)/thumb/%.ino.o: ../examples/$$*/$$*.ino $(HEADERS)
	@mkdir -p $(@D)
	$(THUMB) $(SKETCH) -x c++ -c $< -o $@

# A test may put a sketch of its own in arduino/build/sketches.
$(BUILD)/thumb/%.ino.o: $(BUILD)/sketches/$$*/$$*.ino $$(wildcard $(BUILD)/sketches/$$*/*.h) $(HEADERS)
	$(THUMB) $(SKETCH) -x c++ -c $< -o $@

$(BUILD)/thumb/libcsprop.a: $(LIBRARY:%=$(BUILD)/thumb/%.o)
	rm -f $@ && arm-none-eabi-ar rcs $@ $^

$(BUILD)/thumb/driver.elf: $(addprefix $(BUILD)/thumb/,$(DRIVER) board/runtime.cpp.o libcsprop.a)
	$(LINK) -T roomy.ld -e serve $^ -o $@

# The sketches and the rows need BearSSL's source, which scripts/debian-sources fetches.
NETWORK := $(addprefix $(BUILD)/thumb/board/,network.cpp.o emulated_network.cpp.o) $(BUILD)/rows/libbearssl.a

$(BUILD)/thumb/%.elf: $(addprefix $(BUILD)/thumb/,%.ino.o board/board.cpp.o board/runtime.cpp.o libcsprop.a) \
    $(NETWORK) $(wildcard board/*.ld)
	$(LINK) -T mkrwifi1010.ld -e runSetup -u runLoop $(GROUPED) -o $@

include bench/rows.mk
include avr/aq.mk

$(filter-out %/sketch-secure-mqtt.elf,$(ROWS:%=$(BUILD)/rows/%.elf)): $(NETWORK) $(BUILD)/thumb/board/board.cpp.o

$(BUILD)/rows/sketch-secure-mqtt.elf: $(BUILD)/thumb/SecureMqtt.elf
	cp $< $@

venv: $(BUILD)/venv/ready

$(BUILD)/venv/ready: $(M0)/requirements.txt
	python3 -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

# The vectors and constants are generated, and the peers' rows need sources that only the benchmark fetches.
FORMATTED := $(filter-out %vectors.h %constants.h %vendor.h,$(shell find .. -name '*.h' -o -name '*.cpp' -o -name '*.c' -o -name '*.ino'))
TIDIED := $(filter %.cpp %.ino,$(FORMATTED))

LINUX := $(wildcard $(addprefix ../../../linux/,src/*.h src/*.cpp test/*.cpp))

format:
	clang-format -i $(FORMATTED) $(LINUX)

lint: venv $(TIDIED:../%=$(BUILD)/tidy/%.ok) $(patsubst ../../../%,$(BUILD)/tidy/%.ok,$(filter %.cpp,$(LINUX)))
	clang-format --dry-run --Werror $(FORMATTED) $(LINUX)
	$(BUILD)/venv/bin/python -m ruff check --quiet $(SCRIPTS)
	$(BUILD)/venv/bin/python -m ruff format --check --quiet $(SCRIPTS)
	$(BUILD)/venv/bin/python -m mypy --no-error-summary --config-file $(SCRIPTS)/pyproject.toml \
	  --cache-dir $(BUILD)/mypy $(M0) $(SCRIPTS)/loadtest

$(BUILD)/tidy/linux/%.ok: ../../../linux/% $(filter %.h,$(LINUX)) $(HEADERS) ../../.clang-tidy
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- $(COMMON) -std=gnu++14 -fno-caret-diagnostics \
	  -Xclang -analyzer-config -Xclang max-nodes=30000
	touch $@

$(BUILD)/tidy/%.ok: ../% $(HEADERS) ../../.clang-tidy
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- -x c++ $(COMMON) -Iboard -fno-caret-diagnostics \
	  $(if $(filter %_portable.cpp,$<),-DCSPROP_PORTABLE) \
	  $(if $(filter %.ino,$<),$(SKETCH) -Ibench)
	touch $@
