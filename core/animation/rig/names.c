#include "animation/rig/names.h"

#include "base/text.h"

#include <string.h>

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_letter(char c) {
    return is_upper(c) || (c >= 'a' && c <= 'z') || (c & 0x80);
}

static char lowered(char c) {
    return is_upper(c) ? (char)(c - 'A' + 'a') : c;
}

static const char *without_namespace(const char *name) {
    for (const char *c = name; *c; c++)
        name = (*c == ':' || *c == '|') && c[1] ? c + 1 : name;
    return name;
}

/** Moves `*word` to the start of the next word, and returns its length. "LHipJoint2" is L, Hip, Joint and 2. */
static size_t next_word(const char **word) {
    while (**word && !is_letter(**word) && !bl_is_digit(**word))
        ++*word;
    const char *c = *word;
    if (!is_letter(*c))
        return strspn(c, "0123456789");
    for (c++; is_letter(*c); c++)
        if (is_upper(*c) && (!is_upper(c[-1]) || (is_letter(c[1]) && !is_upper(c[1]))))
            break;
    return (size_t)(c - *word);
}

static bool starts_with_folded(const char *word, size_t size, const char *start) {
    for (size_t i = 0; start[i]; i++)
        if (i >= size || lowered(word[i]) != start[i])
            return false;
    return true;
}

/** How many of the word's first letters give a side: all of "Left" or "L", and one of "lhand". */
static size_t side_letters(const char *word, size_t size) {
    static const char *const parts[] = {"hand",     "wrist",  "foot",  "toe",   "thumb", "finger", "humerus",
                                        "clavicle", "radius", "femur", "tibia", "hip",   "eye"};
    if (starts_with_folded(word, size, "left"))
        return 4;
    if (starts_with_folded(word, size, "right"))
        return 5;
    bool is_side = size == 1;
    for (int i = 0; i < BL_COUNT(parts); i++)
        is_side |= starts_with_folded(word + 1, size - 1, parts[i]);
    return is_side && (lowered(*word) == 'l' || lowered(*word) == 'r');
}

const char *bl_name_words(bl_arena *arena, const char *name, bl_body_side *side) {
    char *words = bl_arena_take(arena, 2 * strlen(name) + 2, 1), *out = words;
    *side = BL_NO_SIDE;
    if (!words)
        return "";
    *out++ = ' ';
    name = without_namespace(name);
    for (size_t size; (size = next_word(&name)) > 0; name += size) {
        size_t skipped = side_letters(name, size);
        if (skipped)
            *side = lowered(*name) == 'l' ? BL_LEFT : BL_RIGHT;
        for (size_t i = skipped; i < size; i++)
            *out++ = lowered(name[i]);
        if (skipped < size)
            *out++ = ' ';
    }
    return words;
}

const char *bl_name_opposite(bl_arena *arena, const char *name) {
    static const char *const sides[][2] = {
        {"l", "r"}, {"L", "R"}, {"left", "right"}, {"Left", "Right"}, {"LEFT", "RIGHT"}};
    const char *word = without_namespace(name);
    for (size_t size; (size = next_word(&word)) > 0; word += size) {
        size_t letters = side_letters(word, size);
        for (int i = 0; letters && i < 2 * BL_COUNT(sides); i++)
            if (strlen(sides[i / 2][i % 2]) == letters && bl_text_starts_with(word, sides[i / 2][i % 2]))
                return bl_arena_print(arena, "%.*s%s%s", (int)(word - name), name, sides[i / 2][1 - i % 2],
                                      word + letters);
    }
    return name;
}

/** A name in lower case and without its namespace is its first form. The others leave out more. */
enum { NO_PREFIX = 1, NO_SUFFIX = 2, FORM_COUNT = 4 };

typedef struct forms {
    const char *of[FORM_COUNT];
} forms;

typedef struct name_index {
    forms *joints;
    bl_table owners; /**< By form, the `forms` of the joint that it stands for; or SHARED. */
} name_index;

static const forms SHARED = {0};

/** One of the names whose letter number `size` is the most common, among those that start as `sample` does. */
static const char *most_common_next(const bl_rig *rig, const char *sample, size_t size) {
    const char *leader = NULL;
    for (int joint = 0, lead = 0; joint < rig->joint_count; joint++) {
        const char *name = without_namespace(rig->joints[joint].name);
        if (strncmp(name, sample, size) != 0)
            continue;
        leader = lead ? leader : name;
        lead += leader[size] == name[size] ? 1 : -1;
    }
    return leader;
}

/** The whole words with which more than half of the names start, such as "CC_Base_". Returns their length. */
static size_t find_prefix(const bl_rig *rig, const char **sample) {
    size_t whole = 0;
    *sample = "";
    for (size_t size = 0;; size++) {
        const char *next = most_common_next(rig, *sample, size);
        int count = 0;
        for (int joint = 0; next && next[size] && joint < rig->joint_count; joint++)
            count += strncmp(without_namespace(rig->joints[joint].name), next, size + 1) == 0;
        const char *own = next ? next : *sample;
        if (size && is_letter(own[size]) && (!is_letter(own[size - 1]) || is_upper(own[size])))
            whole = size;
        if (count < 2 || 2 * count <= rig->joint_count)
            return whole;
        *sample = next;
    }
}

/** "tail_012" and "tail.001" are "tail". */
static const char *without_suffix(bl_arena *arena, const char *name) {
    size_t size = strlen(name);
    while (size && bl_is_digit(name[size - 1]))
        size--;
    bool has_suffix = size > 1 && name[size] && !is_letter(name[size - 1]);
    return has_suffix ? bl_arena_print(arena, "%.*s", (int)size - 1, name) : name;
}

static name_index index_names(bl_arena *arena, const bl_rig *rig) {
    name_index index = {bl_arena_take(arena, (size_t)rig->joint_count, sizeof(forms)), {.arena = arena}};
    const char *sample;
    size_t prefix = find_prefix(rig, &sample);
    for (int joint = 0; index.joints && joint < rig->joint_count; joint++) {
        const char *name = without_namespace(rig->joints[joint].name), **of = index.joints[joint].of;
        of[0] = bl_text_folded(arena, name);
        bool has_prefix = prefix && strncmp(name, sample, prefix) == 0 && is_letter(name[prefix]);
        of[NO_PREFIX] = has_prefix ? bl_text_folded(arena, name + prefix) : of[0];
        of[NO_SUFFIX] = without_suffix(arena, of[0]);
        of[NO_PREFIX | NO_SUFFIX] = without_suffix(arena, of[NO_PREFIX]);
    }
    /* A form belongs to the joint that leaves out least to get it. */
    for (int form = 0; index.joints && form < FORM_COUNT; form++) {
        for (const forms *own = index.joints; own < index.joints + rig->joint_count; own++) {
            const forms *rival = bl_table_claim(&index.owners, own->of[form], own);
            bool is_tie = rival && rival != own && rival != &SHARED;
            for (int earlier = 0; is_tie && earlier < form; earlier++)
                is_tie = strcmp(rival->of[earlier], own->of[form]) != 0;
            if (is_tie)
                bl_table_put(&index.owners, own->of[form], &SHARED);
        }
    }
    return index;
}

static void match_loosely(bl_arena *arena, const bl_rig *from, const bl_rig *to, int *matches, bool *is_taken) {
    name_index ours = index_names(arena, from), theirs = index_names(arena, to);
    for (int form = 0; !arena->failed && form < FORM_COUNT; form++) {
        for (int joint = 0; joint < from->joint_count; joint++) {
            const char *key = ours.joints[joint].of[form];
            const forms *match = matches[joint] < 0 ? bl_table_get(&theirs.owners, key) : NULL;
            if (!match || match == &SHARED || is_taken[match - theirs.joints] ||
                bl_table_get(&ours.owners, key) != &ours.joints[joint])
                continue;
            matches[joint] = (int)(match - theirs.joints);
            is_taken[matches[joint]] = true;
        }
    }
}

int *bl_names_match(bl_arena *arena, const bl_rig *from, const bl_rig *to) {
    int *matches = bl_arena_take(arena, (size_t)from->joint_count, sizeof *matches), count = 0;
    bool *is_taken = bl_arena_take(arena, (size_t)to->joint_count, sizeof *is_taken);
    if (!matches || !is_taken)
        return NULL;
    for (int joint = 0; joint < from->joint_count; joint++) {
        matches[joint] = bl_rig_find_joint(to, from->joints[joint].name);
        if (matches[joint] >= 0)
            is_taken[matches[joint]] = true;
        count += matches[joint] >= 0;
    }
    if (count < from->joint_count && count < to->joint_count)
        match_loosely(arena, from, to, matches, is_taken);
    return arena->failed ? NULL : matches;
}
