/** Regular expressions, which the runtime has no library for. api/intake/regex.c gives them. */
#ifndef BL_SCHEMA_REGEX_H
#define BL_SCHEMA_REGEX_H

#include "base/memory.h"

typedef enum bl_match { BL_NO_MATCH, BL_MATCH, BL_MATCH_GAVE_UP } bl_match;

typedef struct bl_regex_engine {
    /** Takes the syntax of ECMA-262. Returns NULL with the reason in `*fault`, which lasts as long as `arena`. */
    void *(*compile)(bl_arena *arena, const char *pattern, const char **fault);
    void (*destroy)(void *regex);
    /** Takes its steps from `*budget`, and gives up at 0. `*scratch` starts as NULL, and serves one thread's matches.
     */
    bl_match (*match)(const void *regex, const char *text, int64_t *budget, void **scratch);
    void (*free_scratch)(void *scratch);
} bl_regex_engine;

#endif
