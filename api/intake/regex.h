/** A schema's regular expressions, by PCRE2. */
#ifndef BL_INTAKE_REGEX_H
#define BL_INTAKE_REGEX_H

#include "schema/regex.h"

extern const bl_regex_engine bl_pcre2_engine;

#endif
