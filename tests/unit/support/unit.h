/** What every unit test includes: cmocka, scratch text and seeded choices. */
#ifndef BL_TESTS_UNIT_H
#define BL_TESTS_UNIT_H

#include "base/buffer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define EACH(item, array) for (__typeof__ (&(array)[0])(item) = (array); (item) < (array) + BL_COUNT(array); (item)++)

/** cmocka's own comparison is in single precision. */
#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

/** Memory that lasts until the program ends. The functions below return text in it. */
bl_arena *scratch(void);

const char *text_of(const char *format, ...) BL_PRINTF(1, 2);

/** Frees `buffer` and returns what it held. */
const char *take_text(bl_buffer *buffer);

/** `text` with each ' turned into ", so that tests can spell JSON without backslashes. */
const char *quoted(const char *text);

const char *repeated(const char *text, int count);

/** A whole number from 0 to `count` - 1, from a seeded sequence. */
int choose(uint64_t *seed, int count);

#define CHOOSE(seed, array) ((array)[choose(seed, BL_COUNT(array))])

#endif
