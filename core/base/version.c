#include <backlot/base.h>

const char *bl_runtime_version(void) {
    return BL_VERSION;
}

int bl_runtime_abi(void) {
    return BL_ABI;
}
