/*
 * Finds the humanoid in a rig. Rig families disagree on what "arm", "leg", "shoulder" and "spine 2" mean, but not on
 * hands, feet and heads. So those are found by name, and the rest by following the joints between them.
 */
#include "animation/rig/directions.h"
#include "animation/rig/extremities.h"
#include "animation/rig/names.h"
#include "base/text.h"

#include <string.h>

/* Lists of words, with a space on either side of each. */
static const char HELPERS[] = " ik fk mch org vis ctrl control twist roll tweak pole target share end nub assimp ";
static const char FILLERS[] = " base root bone joint jnt bind def bend ";
static const char HIPS[] = " hips hip pelvis ";
static const char SPLIT_BONES[] = " arm upperarm forearm thigh shin calf ";
static const char *const FINGERS[] = {" thumb ", " index ", " middle mid ", " ring ", " little pinky pinkie "};

typedef struct label {
    const char *words;
    const char *noun; /**< The last word that is no number or filler, with its spaces. */
    bl_body_side side;
    bool is_helper; /**< It steers other joints, or smooths the skin between them. */
} label;

typedef struct detection {
    bl_rig *rig;
    label *labels;
    int *map;
    bool is_rigify; /**< Only "DEF-" joints bend the skin, and they need not hang from each other. */
} detection;

/** `word` is at the space before a word. Gives its length with both spaces, or 0 at the end of the list. */
static size_t word_size(const char *word) {
    return word[0] && word[1] ? strcspn(word + 1, " ") + 2 : 0;
}

static bool is_listed(const char *list, const char *word, size_t size) {
    for (; word_size(list); list += word_size(list) - 1)
        if (word_size(list) == size && strncmp(list, word, size) == 0)
            return true;
    return false;
}

static bool has_word(const label *name, const char *list) {
    for (const char *word = name->words; word_size(word); word += word_size(word) - 1)
        if (is_listed(list, word, word_size(word)))
            return true;
    return false;
}

static bool is_called(const detection *d, int joint, const char *list) {
    return joint >= 0 && is_listed(list, d->labels[joint].noun, word_size(d->labels[joint].noun));
}

static void read_labels(detection *d, bl_arena *scratch) {
    for (int joint = 0; joint < d->rig->joint_count; joint++) {
        label *name = &d->labels[joint];
        name->words = bl_name_words(scratch, d->rig->joints[joint].name, &name->side);
        name->noun = "";
        for (const char *word = name->words; word_size(word); word += word_size(word) - 1)
            if (!bl_is_digit(word[1]) && !is_listed(FILLERS, word, word_size(word)))
                name->noun = word;
        /* Character Creator's neck is "NeckTwist01". */
        name->is_helper = has_word(name, HELPERS) && !bl_text_ends_with_ignoring_case(name->words, " neck twist 01 ");
        d->is_rigify |= bl_text_starts_with(name->words, " def hand ");
    }
    for (int joint = 0; d->is_rigify && joint < d->rig->joint_count; joint++)
        d->labels[joint].is_helper |= !bl_text_starts_with(d->labels[joint].words, " def ");
}

/** The first joint on `side` whose noun is listed, below `top` unless that is -1. */
static int find_called(const detection *d, const char *list, bl_body_side side, int top) {
    for (int joint = top + 1; joint < d->rig->joint_count; joint++)
        if (!d->labels[joint].is_helper && d->labels[joint].side == side && is_called(d, joint, list) &&
            (top < 0 || bl_rig_is_within(d->rig, joint, top)))
            return joint;
    return -1;
}

/** The nearest joint above that is no helper, or -1. Takes -1. */
static int above(const detection *d, int joint) {
    do
        joint = joint < 0 ? -1 : d->rig->joints[joint].parent;
    while (joint >= 0 && d->labels[joint].is_helper);
    return joint;
}

/** The same, where "forearm.L.001" is only the second half of "forearm.L". */
static int bone_above(const detection *d, int joint) {
    joint = above(d, joint);
    while (d->is_rigify && is_called(d, joint, SPLIT_BONES) && above(d, joint) >= 0 &&
           bl_text_starts_with(d->labels[joint].words, d->labels[above(d, joint)].words))
        joint = above(d, joint);
    return joint;
}

static void find_extremities(const detection *d) {
    for (bl_body_side side = BL_LEFT; side <= BL_RIGHT; side++) {
        int hand = find_called(d, " hand ", side, -1), foot = find_called(d, " foot ankle ", side, -1);
        d->map[bl_humanoid_on(side, BL_HUMANOID_LEFT_HAND)] = hand >= 0 ? hand : find_called(d, " wrist ", side, -1);
        d->map[bl_humanoid_on(side, BL_HUMANOID_LEFT_FOOT)] = foot;
        if (foot >= 0)
            d->map[bl_humanoid_on(side, BL_HUMANOID_LEFT_TOES)] = find_called(
                d, is_called(d, foot, " ankle ") ? " toe toes toebase ball foot " : " toe toes toebase ball ", side,
                foot);
    }
    int head = find_called(d, " head ", BL_NO_SIDE, -1);
    /* Rigify's head is the last joint of its spine. */
    for (int joint = 0; head < 0 && joint < d->rig->joint_count; joint++)
        if (!d->labels[joint].is_helper && bl_text_ends_with_ignoring_case(d->labels[joint].words, " spine 006 "))
            head = joint;
    d->map[BL_HUMANOID_HEAD] = head;
}

static void find_limbs(const detection *d, bl_body_side side) {
    int *leg = &d->map[bl_humanoid_on(side, BL_HUMANOID_LEFT_UPPER_LEG)];
    int *arm = &d->map[bl_humanoid_on(side, BL_HUMANOID_LEFT_UPPER_ARM)];
    leg[1] = bone_above(d, leg[2]);
    leg[0] = bone_above(d, leg[1]);
    arm[1] = bone_above(d, is_called(d, above(d, arm[2]), " wrist ") ? above(d, arm[2]) : arm[2]);
    arm[0] = bone_above(d, arm[1]);
    int head = d->map[BL_HUMANOID_HEAD], shoulder = d->is_rigify ? find_called(d, " shoulder ", side, -1) : -1;
    for (int joint = above(d, arm[0]);
         !d->is_rigify && head >= 0 && joint >= 0 && !bl_rig_is_within(d->rig, head, joint); joint = above(d, joint))
        shoulder = joint;
    d->map[bl_humanoid_on(side, BL_HUMANOID_LEFT_SHOULDER)] = shoulder;
}

static bl_vector place_of(const detection *d, int bone) {
    return bl_rig_rest_position(d->rig, d->map[bone]);
}

static bl_vector middle_of(const detection *d, int left) {
    return bl_times(bl_plus(place_of(d, left), place_of(d, bl_humanoid_on(BL_RIGHT, left))), 0.5);
}

/** Of the joints above the head: the one called so, else the one that holds the legs, else the one nearest to them. */
static int find_hips(const detection *d) {
    bl_vector centre = middle_of(d, BL_HUMANOID_LEFT_UPPER_LEG);
    double leg = bl_length(bl_minus(centre, middle_of(d, BL_HUMANOID_LEFT_FOOT))), least = INFINITY;
    int holder = -1, nearest = -1;
    for (int joint = above(d, d->map[BL_HUMANOID_HEAD]); joint >= 0; joint = above(d, joint)) {
        if (is_called(d, joint, HIPS))
            return joint;
        double distance = bl_length(bl_minus(bl_rig_rest_position(d->rig, joint), centre));
        if (holder < 0 && distance < leg / 2 && bl_rig_is_within(d->rig, d->map[BL_HUMANOID_LEFT_UPPER_LEG], joint))
            holder = joint;
        nearest = distance < least ? joint : nearest;
        least = fmin(least, distance);
    }
    return holder >= 0 ? holder : nearest;
}

/** The lowest joint called so. With none, the lowest above the arms' fork, or above the arms where they hang apart. */
static int find_neck(const detection *d) {
    int hips = d->map[BL_HUMANOID_HIPS], arm = d->map[BL_HUMANOID_LEFT_UPPER_ARM], named = -1, placed = -1;
    bl_vector arms = middle_of(d, BL_HUMANOID_LEFT_UPPER_ARM), up = bl_minus(arms, place_of(d, BL_HUMANOID_HIPS));
    for (int joint = above(d, d->map[BL_HUMANOID_HEAD]); joint > hips; joint = above(d, joint)) {
        if (has_word(&d->labels[joint], " neck lowerneck "))
            named = joint;
        if (bl_rig_is_within(d->rig, arm, hips) ? !bl_rig_is_within(d->rig, arm, joint)
                                                : bl_dot(bl_minus(bl_rig_rest_position(d->rig, joint), arms), up) > 0)
            placed = joint;
    }
    return named >= 0 ? named : placed;
}

/** Of more than three joints, the spine's bones are the first, the middle one and the last. */
static void find_spine(const detection *d) {
    int neck = d->map[BL_HUMANOID_NECK] = find_neck(d), hips = d->map[BL_HUMANOID_HIPS], count = 0;
    int top = above(d, neck >= 0 ? neck : d->map[BL_HUMANOID_HEAD]);
    for (int joint = top; joint > hips; joint = above(d, joint))
        count++;
    for (int joint = top, number = count - 1; joint > hips; joint = above(d, joint), number--) {
        int bone = number == 0           ? BL_HUMANOID_SPINE
                   : number == count / 2 ? BL_HUMANOID_CHEST
                   : number == count - 1 ? BL_HUMANOID_UPPER_CHEST
                                         : -1;
        if (bone >= 0)
            d->map[bone] = joint;
    }
}

/** 0 for the thumb to 4 for the little finger, or -1. Biped numbers them so: "Finger0", and below it "Finger01". */
static int finger_of(const label *name) {
    for (int finger = 0; finger < BL_COUNT(FINGERS); finger++)
        if (has_word(name, FINGERS[finger]))
            return finger && has_word(name, " metacarpal carpal palm in ") ? -1 : finger;
    const char *number = bl_text_starts_with(name->noun, " finger ") ? name->noun + strlen(" finger ") : "";
    return *number >= '0' && *number <= '4' ? *number - '0' : -1;
}

static void find_fingers(const detection *d, bl_body_side side) {
    int hand = d->map[bl_humanoid_on(side, BL_HUMANOID_LEFT_HAND)];
    for (int joint = 0; joint < d->rig->joint_count; joint++) {
        const label *name = &d->labels[joint];
        bool is_of_hand = d->is_rigify ? name->side == side : joint != hand && bl_rig_is_within(d->rig, joint, hand);
        int finger = is_of_hand && !name->is_helper ? finger_of(name) : -1;
        if (finger < 0)
            continue;
        int *bones = &d->map[bl_humanoid_on(side, BL_HUMANOID_LEFT_THUMB + 3 * finger)], count = 0;
        while (count < 3 && bones[count] >= 0)
            count++;
        if (count == 0 || (count < 3 && bl_rig_is_within(d->rig, joint, bones[count - 1])))
            bones[count] = joint;
    }
}

/** No joint is two bones, and the trunk goes on from the legs, as that of a fox doesn't. */
static bool is_body(const detection *d) {
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++)
        for (int other = 0; d->map[bone] >= 0 && other < bone; other++)
            if (d->map[other] == d->map[bone])
                return false;
    bl_vector hips = middle_of(d, BL_HUMANOID_LEFT_UPPER_LEG);
    bl_vector trunk = bl_minus(middle_of(d, BL_HUMANOID_LEFT_UPPER_ARM), hips);
    bl_vector legs = bl_minus(hips, middle_of(d, BL_HUMANOID_LEFT_FOOT));
    return bl_length(trunk) > 0 && bl_length(legs) > 0 && bl_cosine_between(trunk, legs) > 0.5;
}

/** Fills the map from the hands, feet and head that it has. Returns false if they make no body. */
static bool complete(const detection *d) {
    find_limbs(d, BL_LEFT);
    find_limbs(d, BL_RIGHT);
    d->map[BL_HUMANOID_HIPS] = d->map[BL_HUMANOID_HEAD];
    d->map[BL_HUMANOID_HIPS] = bl_humanoid_first_missing(d->map) < 0 ? find_hips(d) : -1;
    if (d->map[BL_HUMANOID_HIPS] >= 0) {
        int head = d->map[BL_HUMANOID_HEAD];
        find_spine(d);
        d->map[BL_HUMANOID_JAW] = find_called(d, " jaw ", BL_NO_SIDE, head);
        for (bl_body_side side = BL_LEFT; side <= BL_RIGHT; side++) {
            d->map[bl_humanoid_on(side, BL_HUMANOID_LEFT_EYE)] = find_called(d, " eye ", side, head);
            find_fingers(d, side);
        }
    }
    return d->map[BL_HUMANOID_HIPS] >= 0 && is_body(d);
}

void bl_humanoid_detect(bl_rig *rig, bl_arena *scratch) {
    detection d = {rig, bl_arena_take(scratch, (size_t)rig->joint_count, sizeof(label)), rig->humanoid};
    memset(rig->humanoid, -1, sizeof rig->humanoid);
    if (!d.labels)
        return;
    read_labels(&d, scratch);
    find_extremities(&d);
    bool is_named = complete(&d);
    memcpy(rig->found, rig->humanoid, sizeof rig->found);
    if (is_named)
        return;
    memset(rig->humanoid, -1, sizeof rig->humanoid);
    bl_extremities_find(rig, scratch);
    if (complete(&d))
        memcpy(rig->found, rig->humanoid, sizeof rig->found);
    else
        memset(rig->humanoid, -1, sizeof rig->humanoid);
}
