void relax() { asm volatile("nop"); }
