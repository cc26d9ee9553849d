#include "intake/regex.h"

#include "base/buffer.h"
#include "base/text.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

enum { MATCH_LIMIT = 1000000, HEAP_LIMIT_KIB = 16 << 10, LONGEST_PATTERN = 4096, SHORT_TEXT = 128, CHEAP_LIMIT = 64 };

/** PCRE2 knows Unicode's general categories only by their short names. */
static const char *const categories[][2] = {
    {"Letter", "L"},
    {"Uppercase_Letter", "Lu"},
    {"Lowercase_Letter", "Ll"},
    {"Titlecase_Letter", "Lt"},
    {"Modifier_Letter", "Lm"},
    {"Other_Letter", "Lo"},
    {"Mark", "M"},
    {"Number", "N"},
    {"Decimal_Number", "Nd"},
    {"digit", "Nd"},
    {"Punctuation", "P"},
    {"Symbol", "S"},
    {"Separator", "Z"},
    {"Space_Separator", "Zs"},
    {"Control", "Cc"},
};

static const char *translate(bl_arena *arena, const char *pattern) {
    bl_buffer out = {0};
    while (*pattern) {
        bool is_property = bl_text_starts_with(pattern, "\\p{") || bl_text_starts_with(pattern, "\\P{");
        size_t size = is_property ? 3 : pattern[0] == '\\' && pattern[1] ? 2 : 1;
        bl_buffer_append(&out, pattern, size);
        pattern += size;
        for (int i = 0; is_property && i < BL_COUNT(categories); i++) {
            size = strlen(categories[i][0]);
            if (strncmp(pattern, categories[i][0], size) == 0 && pattern[size] == '}') {
                bl_buffer_add(&out, categories[i][1]);
                pattern += size;
            }
        }
    }
    return bl_buffer_keep(&out, arena);
}

/** PCRE2's own limit starts again at each place in the text, so only `counted`, with its callouts, bounds a long one.
 */
typedef struct regex {
    pcre2_code *plain, *counted;
    bool is_anchored;
} regex;

static void destroy(void *own) {
    pcre2_code_free(((regex *)own)->plain);
    pcre2_code_free(((regex *)own)->counted);
}

static void *compile(bl_arena *arena, const char *pattern, const char **fault) {
    static const uint32_t like_javascript = PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_ALT_BSUX |
                                            PCRE2_ALLOW_EMPTY_CLASS | PCRE2_MATCH_UNSET_BACKREF |
                                            PCRE2_NEVER_BACKSLASH_C;
    *fault = "it is too long";
    regex *made = strlen(pattern) <= LONGEST_PATTERN ? bl_arena_take(arena, 1, sizeof *made) : NULL;
    pcre2_compile_context *context = made ? pcre2_compile_context_create(NULL) : NULL;
    if (!context)
        return NULL;
    pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALT_BSUX);
    PCRE2_SPTR text = (PCRE2_SPTR)translate(arena, pattern);
    int code;
    PCRE2_SIZE offset;
    made->plain = pcre2_compile(text, PCRE2_ZERO_TERMINATED, like_javascript, &code, &offset, context);
    if (made->plain)
        made->counted =
            pcre2_compile(text, PCRE2_ZERO_TERMINATED, like_javascript | PCRE2_AUTO_CALLOUT, &code, &offset, context);
    pcre2_compile_context_free(context);
    uint32_t options = 0;
    if (made->counted && pcre2_pattern_info(made->plain, PCRE2_INFO_ALLOPTIONS, &options) == 0) {
        made->is_anchored = options & PCRE2_ANCHORED;
        return made;
    }
    PCRE2_UCHAR message[200];
    pcre2_get_error_message(code, message, sizeof message);
    *fault = bl_arena_copy_text(arena, (const char *)message);
    destroy(made);
    return NULL;
}

typedef struct matcher {
    pcre2_match_data *data;
    pcre2_match_context *cheap, *counting;
    int64_t *budget;
    size_t position;
} matcher;

static int count_step(pcre2_callout_block *block, void *context) {
    matcher *m = context;
    size_t now = block->current_position;
    *m->budget -= 1 + (int64_t)(now > m->position ? now - m->position : 0) / 8;
    m->position = now;
    return *m->budget > 0 ? 0 : PCRE2_ERROR_CALLOUT;
}

static void free_scratch(void *scratch) {
    matcher *m = scratch;
    pcre2_match_data_free(m->data);
    pcre2_match_context_free(m->cheap);
    pcre2_match_context_free(m->counting);
    free(m);
}

static matcher *make_matcher(void) {
    matcher *m = malloc(sizeof *m);
    if (!m)
        return NULL;
    *m =
        (matcher){pcre2_match_data_create(1, NULL), pcre2_match_context_create(NULL), pcre2_match_context_create(NULL)};
    if (!m->data || !m->cheap || !m->counting) {
        free_scratch(m);
        return NULL;
    }
    pcre2_set_match_limit(m->cheap, CHEAP_LIMIT);
    pcre2_set_match_limit(m->counting, MATCH_LIMIT);
    pcre2_set_heap_limit(m->counting, HEAP_LIMIT_KIB);
    pcre2_set_callout(m->counting, count_step, m);
    return m;
}

/** The usual case, a short id against an anchored pattern, is first tried without callouts. */
static bl_match match(const void *own, const char *text, int64_t *budget, void **scratch) {
    const regex *r = own;
    matcher *m = *scratch = *scratch ? *scratch : make_matcher();
    if (!m)
        return BL_MATCH_GAVE_UP;
    size_t size = strlen(text);
    *budget -= 8 + (int64_t)size / 8;
    int result = r->is_anchored && size <= SHORT_TEXT
                     ? pcre2_match(r->plain, (PCRE2_SPTR)text, size, 0, 0, m->data, m->cheap)
                     : PCRE2_ERROR_MATCHLIMIT;
    if (result == PCRE2_ERROR_MATCHLIMIT) {
        m->budget = budget;
        m->position = 0;
        result = pcre2_match(r->counted, (PCRE2_SPTR)text, size, 0, 0, m->data, m->counting);
    }
    return result >= 0 ? BL_MATCH : result == PCRE2_ERROR_NOMATCH ? BL_NO_MATCH : BL_MATCH_GAVE_UP;
}

const bl_regex_engine bl_pcre2_engine = {compile, destroy, match, free_scratch};
