/** What the server and the command line check a game's own data with. */
#ifndef BL_INTAKE_CHECKER_H
#define BL_INTAKE_CHECKER_H

#include "kinds/data/kind.h"

/** For the `checker` of a bl_source. */
extern const bl_checker bl_data_checker;

#endif
