/** What every part of Backlot shares: allocation hooks, limits and a growing buffer. */
#ifndef BACKLOT_BASE_H
#define BACKLOT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define BL_BEGIN_API extern "C" {
#define BL_END_API }
#else
#define BL_BEGIN_API
#define BL_END_API
#endif

/* Marks what a shared library exports. The build defines BL_BUILD_SHARED while it compiles a Windows DLL. */
#ifndef BL_API
#if defined(_WIN32) && defined(BL_BUILD_SHARED)
#define BL_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define BL_API __attribute__((visibility("default")))
#else
#define BL_API
#endif
#endif

BL_BEGIN_API

/** The version of these headers. */
#define BL_VERSION "0.1.0"

/** Goes up only when a program must be compiled again. It is the number in the shared library's name. */
#define BL_ABI 1

/** BL_VERSION and BL_ABI of the library that is loaded. A binding should refuse one of another ABI. */
BL_API const char *bl_runtime_version(void);
BL_API int bl_runtime_abi(void);

/**
 * Ends each struct of options: room that later fields take, so that no field moves and the size stays. Leave it zero,
 * as an initializer does. A program then runs on a later library, and gets the default of each option that it lacks.
 */
#define BL_RESERVED(words) uint64_t reserved[words]

/** Where memory comes from. All zero means the C library. */
typedef struct bl_allocator {
    /** Acts as realloc(), and as free() when `size` is 0. It may return NULL: Backlot reports that and goes on. */
    void *(*resize)(void *context, void *memory, size_t size);
    void *context;
} bl_allocator;

/**
 * Measures the convex hull of `count` points, each an x, a y and a z. Points in one plane give 0, and a failure gives a
 * negative number. It may be called from any thread. <backlot/hull.h> has one.
 */
typedef double (*bl_hull_measure)(const double *points, size_t count);

/** Caps on what is accepted. Zero means the default. */
typedef struct bl_limits {
    size_t document;   /**< Bytes in a document: 16 MiB. */
    size_t nesting;    /**< Levels of arrays and objects: 64. */
    size_t file;       /**< Bytes in any file: 256 MiB. */
    size_t message;    /**< Bytes in a live message: 1 MiB. */
    size_t expression; /**< Characters in an expression: 4,096. */
    size_t nodes;      /**< Nodes in a graph: 10,000. */
    size_t joints;     /**< Joints in a rig or a mask: 1,024. */
    size_t simulation; /**< Steps times nodes in a simulation: 100,000,000. */
    size_t reply;      /**< Bytes in a simulation's reply: 64 MiB. */
    size_t values;     /**< JSON values in a document, each of which takes about 100 bytes: 2,000,000. */
    BL_RESERVED(14);
} bl_limits;

/** Bytes that grow. Start from all zero, and end with bl_buffer_free(). A NUL always follows the last byte. */
typedef struct bl_buffer {
    char *bytes;
    size_t size;
    size_t capacity;
    size_t limit; /**< The most that it may hold; 0 for no cap. */
    bool failed;  /**< A write was lost, to the limit or to a failed allocation. Later writes do nothing. */
    bool full;    /**< It was the limit. */
    bl_allocator allocator;
} bl_buffer;

BL_API void bl_buffer_append(bl_buffer *buffer, const void *bytes, size_t size);

/** Empties the buffer and forgets a failure, keeping its memory. */
BL_API void bl_buffer_clear(bl_buffer *buffer);

BL_API void bl_buffer_free(bl_buffer *buffer);

BL_END_API

#endif
