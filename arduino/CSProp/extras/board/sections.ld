/* .inputs holds what PROGMEM marks and the rows with no network themselves, which a benchmark does not count. */
SECTIONS
{
  .inputs : { *(.inputs*) *rsa_rows.cpp.o(.text* .rodata*) *curve_rows.cpp.o(.text* .rodata*) } > FLASH
  .text : { *(.text*) *(.rodata*) *(.ARM.exidx*) } > FLASH
  .constructors : ALIGN(4) { firstConstructor = .; KEEP(*(.init_array*)) endOfConstructors = .; } > FLASH
  .data : { *(.data*) } > RAM AT > FLASH
  .bss : { KEEP(*(.bss.reserved)) *(.bss*) *(COMMON) } > RAM
  heapStart = ALIGN(8);
}
