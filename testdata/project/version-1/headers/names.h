#define ADD "add.u64"
