/* The board has 256 KB of flash and 32 KB of RAM. Room is kept for what is not linked here: 8 KB of
   bootloader, and an estimated 32 KB of flash and 4 KB of RAM for the SAMD core and WiFiNINA. The
   stack gets 4 KB. */
MEMORY
{
  FLASH (rx) : ORIGIN = 0x2000, LENGTH = 256K - 8K - 32K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 32K - 4K - 4K
}
INCLUDE sections.ld
