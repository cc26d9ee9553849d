/** Several files read together, and questions put to one of them. */
#ifndef BL_TESTS_PROJECTS_H
#define BL_TESTS_PROJECTS_H

#include "documents.h"

#include <backlot/library.h>

/** A library of paths and quoted() texts, in turn. It lasts until the program ends. */
#define LIBRARY_OF(...) library_of(NULL, (const char *const[]){__VA_ARGS__, NULL})

/** The same, as a change to `old`. */
#define LIBRARY_AFTER(old, ...) library_of(old, (const char *const[]){__VA_ARGS__, NULL})

const bl_library *library_of(const bl_library *old, const char *const *paths_and_texts);

/** The value that a JSON Pointer, made by `format`, leads to. It must be there. */
const bl_json_value *value_at(const bl_json_value *root, const char *format, ...) BL_PRINTF(2, 3);

/** Each item's value at `pointer`, with spaces between: "3 cooldown true". A missing one is "-". */
const char *column(const bl_json_value *list, const char *pointer);

/** Calls an operation with a query such as "health=50&weapon=A". */
answer ask_with(const bl_document *document, const char *route, const char *query);

#endif
