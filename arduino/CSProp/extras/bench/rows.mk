# The benchmark's programs, one per row. scripts/debian-sources fetches the peers first.
PEER_CC := arm-none-eabi-gcc $(CPU) -Ibench -w

WOLFSSL := $(addprefix wolfssl/wolfcrypt/src/,sp_armthumb.c sp_int.c fe_operations.c)
MBEDTLS := $(addprefix mbedtls/library/,bignum.c constant_time.c memory_buffer_alloc.c platform.c platform_util.c)
BEARSSL := $(patsubst $(PEERS)/%,%,$(wildcard $(PEERS)/bearssl/src/*.c $(PEERS)/bearssl/src/*/*.c))

# Each peer has its own Thumb assembly on. BearSSL's settings are ArduinoBearSSL's.
wolfssl_FLAGS := -I$(PEERS)/wolfssl -DWOLFSSL_USER_SETTINGS
mbedtls_FLAGS := -I$(PEERS)/mbedtls/include '-DMBEDTLS_CONFIG_FILE="mbedtls_settings.h"'
bearssl_FLAGS := -I$(PEERS)/bearssl/inc -I$(PEERS)/bearssl/src -DBR_ARMEL_CORTEXM_GCC=1 -DBR_LOMUL=1 \
  -DBR_USE_UNIX_TIME=0 -DBR_USE_URANDOM=0

$(BUILD)/rows/%.c.o: $(PEERS)/%.c $(wildcard bench/*settings.h) bench/rows.mk
	@mkdir -p $(@D)
	$(PEER_CC) $($(firstword $(subst /, ,$*))_FLAGS) -c $< -o $@

$(BUILD)/rows/peer_%.o: bench/peer_%.c $(HEADERS)
	@mkdir -p $(@D)
	$(PEER_CC) $($*_FLAGS) -c $< -o $@

$(BUILD)/rows/libpeers.a: $(patsubst %,$(BUILD)/rows/%.o,$(WOLFSSL) $(MBEDTLS) \
    peer_wolfssl peer_mbedtls peer_bearssl)
	rm -f $@ && arm-none-eabi-ar qcs $@ $^

$(BUILD)/rows/libbearssl.a: $(BEARSSL:%=$(BUILD)/rows/%.o)
	rm -f $@ && arm-none-eabi-ar qcs $@ $^

ROW_OBJECTS := $(patsubst %,$(BUILD)/thumb/%.o,$(wildcard bench/*.cpp) board/runtime.cpp)

$(BUILD)/rows/%.elf: $(ROW_OBJECTS) $(BUILD)/thumb/libcsprop.a $(BUILD)/rows/libpeers.a $(wildcard board/*.ld)
	$(LINK) -T roomy.ld -e run_$(subst -,_,$*) -u prepare_$(subst -,_,$*) $(GROUPED) -o $@

rows: $(ROWS:%=$(BUILD)/rows/%.elf)
