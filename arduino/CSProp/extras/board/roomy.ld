/* For the test driver and the benchmark, whose inputs are larger than a board. */
MEMORY
{
  FLASH (rx) : ORIGIN = 0x2000, LENGTH = 1M
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 1M
}
INCLUDE sections.ld
