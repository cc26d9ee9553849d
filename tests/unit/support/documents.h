/** Reading documents in tests, and comparing what is said about them. */
#ifndef BL_TESTS_DOCUMENTS_H
#define BL_TESTS_DOCUMENTS_H

#include "data/documents/document.h"
#include "unit.h"

/** The document lasts until the program ends. `options` may be NULL. */
const bl_document *read_bytes(const void *bytes, size_t size, const bl_document_options *options);

/** Reads `text` as it is, as the file `path`. */
const bl_document *read_file(const char *path, const char *text);

/** Reads quoted(`text`) as a document of the kind with this name. */
const bl_document *read_as(const char *kind, const char *text);

/** The errors and warnings, as in "error missing /postures/0; warning no-model". */
const char *faults_in(const bl_json *json);

/** Every message, one a line. */
const char *messages_in(const bl_json *json);

typedef struct fault_case {
    const char *text;
    const char *faults;  /**< As faults_in() gives them. */
    const char *message; /**< Part of a message, or NULL. */
} fault_case;

/** Reads each case's text, put in place of the `@` in `frame`, and compares its faults. */
#define assert_faults(kind, frame, cases) check_faults(kind, frame, cases, BL_COUNT(cases))
void check_faults(const char *kind, const char *frame, const fault_case *cases, int count);

/** `text` with the first `old` in it, which must be there, replaced. */
const char *replaced(const char *text, const char *old, const char *replacement);

typedef struct answer {
    bl_outcome outcome;
    const char *text;          /**< The reply, the failure or the request's faults. */
    const bl_json_value *json; /**< The reply. */
} answer;

/** Calls the kind's operation at `route`. `body` is quoted(), and `parameter` is the value of every parameter. */
answer ask(const bl_document *document, const char *route, const char *body, const char *parameter,
           const bl_limits *limits);

#endif
