/* The board has 264 KB of flash and 32 KB of RAM. Room is kept for what is not linked here: 8 KB of
   bootloader, and 64 KB for the real core and libraries. The stand-ins reserve their own RAM, and
   scripts/m0/sketch.py measures the heap and the stack. */
MEMORY
{
  FLASH (rx) : ORIGIN = 0x2000, LENGTH = 264K - 8K - 64K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 32K
}
INCLUDE sections.ld
