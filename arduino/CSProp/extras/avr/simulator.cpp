// Runs a program on simavr's ATmega 2560, and measures it.
//
//   simulator PROGRAM.elf [--cycles]           serves the messages of port.h on stdin and stdout
//   simulator SKETCH.elf --lines N EEPROM      prints N lines of Serial, and keeps EEPROM in a file
//
// With --cycles each message gains three fields, as in test/driver.h: the cycles that were counted
// since the last one, their peak stack, and a hash of the addresses that they ran and read in
// flash. A program that ends, and a sketch, leave their totals on stderr as JSON.
#include <simavr/avr_eeprom.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "port.h"

namespace {

constexpr uint8_t kPaint = 0xa5;
constexpr uint64_t kMostCycles = 4000000000;

avr_t* board;
elf_firmware_t firmware;
bool addsMeasures;
long linesLeft = -1;
const char* eepromFile;
uint8_t eeprom[4096];
uint8_t message[8192];
size_t messageSize;

bool isCounting;
uint32_t cycles;
uint32_t path;
uint16_t lowestStack;

[[noreturn]] void fail(const char* why) {
  static_cast<void>(fprintf(stderr, "simulator: %s\n", why));
  exit(1);
}

uint16_t stackPointer() {
  return static_cast<uint16_t>(board->data[R_SPH] << 8 | board->data[R_SPL]);
}

uint32_t staticSize() { return firmware.datasize + firmware.bsssize; }
uint32_t staticEnd() { return board->ioend + 1U + staticSize(); }

void forgetCounts() {
  cycles = path = 0;
  lowestStack = board->ramend;
}

void startCounting() {
  memset(board->data + staticEnd(), kPaint, stackPointer() + 1U - staticEnd());
  isCounting = true;
}

// The paint shows what was written, and the stack pointer shows frames that were left untouched.
void stopCounting() {
  uint32_t lowest = staticEnd();
  while (lowest <= lowestStack && board->data[lowest] == kPaint) {
    lowest++;
  }
  if (lowest <= staticEnd()) {
    fail("the stack has run into the static data");
  }
  lowestStack = static_cast<uint16_t>(lowest - 1);
  isCounting = false;
}

uint32_t peakStack() { return static_cast<uint32_t>(board->ramend - lowestStack); }

void put(uint8_t byte) {
  if (messageSize == sizeof message) {
    fail("the message is too long");
  }
  message[messageSize++] = byte;
}

void send() {
  if (addsMeasures) {
    const uint32_t measures[] = {cycles, peakStack(), path};
    for (const uint32_t measure : measures) {
      put(0);
      put(4);
      for (int shift = 24; shift >= 0; shift -= 8) {
        put(static_cast<uint8_t>(measure >> shift));
      }
    }
    forgetCounts();
  }
  const uint8_t length[] = {0, 0, static_cast<uint8_t>(messageSize >> 8),
                            static_cast<uint8_t>(messageSize)};
  if (fwrite(length, sizeof length, 1, stdout) != 1 ||
      fwrite(message, 1, messageSize, stdout) != messageSize || fflush(stdout) != 0) {
    fail("the output is closed");
  }
  messageSize = 0;
}

[[noreturn]] void succeed() {
  static_cast<void>(fprintf(stderr,
                            R"({"cycles": %u, "data": %u, "stack": %u, "flash": %u})"
                            "\n",
                            cycles, staticSize(), peakStack(), firmware.flashsize));
  exit(0);
}

void onCommand(avr_t* /*board*/, avr_io_addr_t /*port*/, uint8_t command, void* /*unused*/) {
  switch (command) {
    case kStartCounting:
      return startCounting();
    case kStopCounting:
      return stopCounting();
    case kSend:
      return send();
    case kSucceed:
      succeed();
    default:
      fail("the program gave a wrong result");
  }
}

void onWrite(avr_t* /*board*/, avr_io_addr_t /*port*/, uint8_t byte, void* /*unused*/) {
  put(byte);
}

uint8_t onRead(avr_t* /*board*/, avr_io_addr_t /*port*/, void* /*unused*/) {
  const int byte = getchar();
  if (byte == EOF) {
    exit(1);
  }
  return static_cast<uint8_t>(byte);
}

void moveEeprom(uint32_t direction) {
  avr_eeprom_desc_t whole = {eeprom, 0, sizeof eeprom};
  avr_ioctl(board, direction, &whole);
}

void onSerial(avr_irq_t* /*line*/, uint32_t byte, void* /*unused*/) {
  putchar(static_cast<int>(byte));
  if (byte == '\n' && --linesLeft == 0) {
    stopCounting();
    moveEeprom(AVR_IOCTL_EEPROM_GET);
    FILE* file = fopen(eepromFile, "wb");
    if (file == nullptr || fwrite(eeprom, sizeof eeprom, 1, file) != 1 || fclose(file) != 0) {
      fail("the EEPROM's file cannot be written");
    }
    succeed();
  }
}

// A new chip's EEPROM is all ones.
void prepareSketch() {
  memset(eeprom, 0xff, sizeof eeprom);
  FILE* file = fopen(eepromFile, "rb");
  if (file != nullptr && (fread(eeprom, sizeof eeprom, 1, file) != 1 || fclose(file) != 0)) {
    fail("the EEPROM's file is not of 4,096 bytes");
  }
  moveEeprom(AVR_IOCTL_EEPROM_SET);
  uint32_t neitherSleepNorEcho = 0;
  avr_ioctl(board, AVR_IOCTL_UART_SET_FLAGS('0'), &neitherSleepNorEcho);
  avr_irq_register_notify(avr_io_getirq(board, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT),
                          onSerial, nullptr);
  startCounting();
}

// Runs an instruction, and counts it.
void step() {
  const avr_cycle_count_t before = board->cycle;
  const bool readsFarFlash =
      (board->flash[board->pc + 1] & 0xfe) == 0x90 && (board->flash[board->pc] & 0x0e) == 6;
  const uint32_t read = readsFarFlash ? board->data[R_ZH] * 256U + board->data[R_ZL] : 0;
  const uint32_t place = board->pc ^ read << 16;
  if (avr_run(board) != cpu_Running || board->cycle > kMostCycles) {
    fail("the program has crashed, or does not end");
  }
  // While a frame is made, the stack pointer is half new for two instructions.
  static uint16_t earlier[2];
  const uint16_t now = stackPointer();
  if (isCounting) {
    cycles += static_cast<uint32_t>(board->cycle - before);
    path = path * 16777619 + place;
    if (now < lowestStack && now == earlier[0] && now == earlier[1]) {
      lowestStack = now;
    }
  }
  earlier[1] = earlier[0];
  earlier[0] = now;
}

void logNothing(avr_t* /*board*/, int /*level*/, const char* /*format*/, va_list /*values*/) {}

}  // namespace

int main(int count, char** arguments) {
  addsMeasures = count == 3 && strcmp(arguments[2], "--cycles") == 0;
  if (count == 5 && strcmp(arguments[2], "--lines") == 0) {
    linesLeft = strtol(arguments[3], nullptr, 10);
    eepromFile = arguments[4];
  } else if (count != 2 && !addsMeasures) {
    fail("usage: simulator PROGRAM.elf [--cycles | --lines N EEPROM]");
  }
  avr_global_logger_set(logNothing);
  board = avr_make_mcu_by_name("atmega2560");
  if (elf_read_firmware(arguments[1], &firmware) != 0 || avr_init(board) != 0) {
    fail("the program cannot be read");
  }
  firmware.frequency = 16000000;
  avr_load_firmware(board, &firmware);
  avr_register_io_write(board, kCommandPort, onCommand, nullptr);
  avr_register_io_write(board, kDataPort, onWrite, nullptr);
  avr_register_io_read(board, kDataPort, onRead, nullptr);
  forgetCounts();
  if (eepromFile != nullptr) {
    prepareSketch();
  }
  while (true) {
    step();
  }
}
