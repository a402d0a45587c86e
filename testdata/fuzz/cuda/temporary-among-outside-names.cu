__global__ void example(unsign@d *p)
{
__global__ void example(unsign@d *p)
{
   Z asm("shr.u32 %0, %0, 1; // halve\n"
        "add.u16 %0, %0, 1@;" :   Z asm("shr.u32 %0, %0, 1; // halve\n"
        "add.u16 %0, %0, 1@;" : "+r"(p[0]));
}
