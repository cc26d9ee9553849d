/** What a check has to say about a document. */
#ifndef BACKLOT_DIAGNOSTIC_H
#define BACKLOT_DIAGNOSTIC_H

#include <backlot/base.h>

BL_BEGIN_API

/** An error refuses the document; the others don't. */
typedef enum bl_severity { BL_INFO, BL_WARNING, BL_ERROR } bl_severity;

typedef struct bl_diagnostic {
    bl_severity severity;
    const char *code;    /**< Stays the same from version to version, such as "unknown-key". */
    const char *message; /**< For people. */
    const char *pointer; /**< A JSON Pointer to the value; "" for the whole document. */
    int line;            /**< From 1. */
    int column;          /**< In characters, from 1. */
    size_t offset;       /**< In bytes of the document as UTF-8, from 0. */
    bool leaves_out;     /**< A warning for which a part, such as one model, is not loaded. */
    bool stops_game;     /**< A warning for which the format's own program would refuse the whole file. */
} bl_diagnostic;

/** "info", "warning" or "error". */
BL_API const char *bl_severity_name(bl_severity severity);

BL_END_API

#endif
