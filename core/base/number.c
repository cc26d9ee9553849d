#include "base/number.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No decimal needs more digits than this to be rounded to the right double. */
enum { MOST_DIGITS = 780 };

typedef struct decimal {
    char digits[MOST_DIGITS + 32];
    int count;
    long exponent;
    uint64_t start; /**< The digits as a number, while they fit. */
    bool inexact;   /**< A digit other than 0 was dropped. */
} decimal;

static size_t scan_digits(const char *text, size_t at, size_t size, bool fraction, decimal *number) {
    for (; at < size && bl_is_digit(text[at]); at++) {
        if (number->count == MOST_DIGITS) {
            number->exponent += !fraction;
            number->inexact |= text[at] != '0';
            continue;
        }
        number->exponent -= fraction;
        if (number->count || text[at] != '0') {
            number->digits[number->count++] = text[at];
            number->start = number->start * 10 + (uint64_t)(text[at] - '0');
        }
    }
    return at;
}

static size_t scan_exponent(const char *text, size_t start, size_t size, decimal *number) {
    if (start >= size || (text[start] != 'e' && text[start] != 'E'))
        return start;
    size_t at = start + 1;
    bool negative = at < size && text[at] == '-';
    at += at < size && (negative || text[at] == '+');
    if (at >= size || !bl_is_digit(text[at]))
        return start;
    long exponent = 0;
    for (; at < size && bl_is_digit(text[at]); at++)
        if (exponent < 100000000)
            exponent = exponent * 10 + (text[at] - '0');
    number->exponent += negative ? -exponent : exponent;
    return at;
}

static double to_double(decimal *number) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number->count == 0)
        return 0;
    /* Both operands are exact here, so the one operation rounds correctly. */
    if (number->count <= 15 && labs(number->exponent) < BL_COUNT(powers))
        return number->exponent < 0 ? (double)number->start / powers[-number->exponent]
                                    : (double)number->start * powers[number->exponent];
    /* Written with no decimal point, the number means the same to strtod() in every locale. */
    snprintf(number->digits + number->count, sizeof number->digits - (size_t)number->count, "%se%ld",
             number->inexact ? "1" : "", number->exponent - number->inexact);
    return strtod(number->digits, NULL);
}

size_t bl_number_scan(const char *text, size_t size, double *value) {
    decimal number;
    number.count = 0;
    number.exponent = 0;
    number.start = 0;
    number.inexact = false;
    size_t at = size && text[0] == '-';
    if (at >= size || !bl_is_digit(text[at]))
        return 0;
    at = text[at] == '0' ? at + 1 : scan_digits(text, at, size, false, &number);
    if (at + 1 < size && text[at] == '.' && bl_is_digit(text[at + 1]))
        at = scan_digits(text, at + 1, size, true, &number);
    at = scan_exponent(text, at, size, &number);
    *value = text[0] == '-' ? -to_double(&number) : to_double(&number);
    return at;
}

bool bl_number_parse(const char *text, double *value) {
    size_t size = strlen(text);
    return size && bl_number_scan(text, size, value) == size && isfinite(*value);
}

bool bl_integer_parse(const char *text, int64_t *value) {
    bool negative = *text == '-';
    const char *digit = text + negative;
    int64_t magnitude = 0;
    do {
        if (!bl_is_digit(*digit))
            return false;
        magnitude = magnitude * 10 + (*digit - '0');
        if (magnitude > (int64_t)BL_LARGEST_INTEGER)
            return false;
    } while (*++digit);
    *value = negative ? -magnitude : magnitude;
    return true;
}

void bl_integer_print(bl_buffer *out, int64_t value) {
    char digits[24];
    char *start = digits + sizeof digits;
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        *--start = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude);
    if (value < 0)
        *--start = '-';
    bl_buffer_append(out, start, (size_t)(digits + sizeof digits - start));
}

/** Prints with `precision` digits and a full stop, whatever the locale's decimal point is. */
static size_t print_digits(char *text, size_t room, int precision, double value) {
    snprintf(text, room, "%.*g", precision, value);
    size_t size = 0;
    for (const char *at = text; *at; at++) {
        if (bl_is_digit(*at) || *at == '-' || *at == '+' || *at == 'e')
            text[size++] = *at;
        else if (size == 0 || text[size - 1] != '.')
            text[size++] = '.';
    }
    return size;
}

void bl_number_print(bl_buffer *out, double value) {
    if (fabs(value) <= BL_LARGEST_INTEGER && value == floor(value)) {
        bl_integer_print(out, (int64_t)value);
        return;
    }
    char text[48];
    size_t size = 0;
    double read_back = NAN;
    for (int precision = 15; precision <= 17 && read_back != value; precision++) {
        size = print_digits(text, sizeof text, precision, value);
        bl_number_scan(text, size, &read_back);
    }
    bl_buffer_append(out, text, size);
}
