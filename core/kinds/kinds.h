/** Every kind, for the layers above. A kind's own folder includes its own kind.h instead, and never this. */
#ifndef BL_KINDS_KINDS_H
#define BL_KINDS_KINDS_H

#include "kinds/arsenals/kind.h"
#include "kinds/data/kind.h"
#include "kinds/graphs/kind.h"
#include "kinds/model_settings/kind.h"
#include "kinds/plays/kind.h"
#include "kinds/recordings/kind.h"
#include "kinds/settings/kind.h"
#include "kinds/weapons/kind.h"

/** True for a warning that a file, or something inside another file, is not there or can't be used. */
bool bl_diagnostic_breaks_reference(const bl_diagnostic *diagnostic);

#endif
