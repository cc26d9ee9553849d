/* What can be checked of masks, chains, feet and look-at without a rig. */
#include "animation/graphs/graph.h"

const char *const bl_easing_names[] = {"linear", "smooth", "in", "out", NULL};

static bl_table declare_bone_lists(bl_reader *reader, const bl_bone_list *lists, int count, const char *noun) {
    bl_table by_name = {.arena = reader->json->arena};
    for (const bl_bone_list *list = lists; list < lists + count; list++) {
        const bl_bone_list *other = list->name ? bl_table_claim(&by_name, list->name, list) : NULL;
        if (other)
            bl_fault(reader, "repeated-name",
                     bl_field_place((bl_json_given(list->source, "name") ? list : other)->source, "name"),
                     "Another %s is called \"%.80s\". Rename one.", noun, list->name);
        if ((size_t)list->bone_count > reader->limits.joints || (size_t)list->branch_count > reader->limits.joints)
            bl_fault(reader, "limit",
                     bl_field_place(list->source, list->branch_count > list->bone_count ? "branches" : "bones"),
                     "This %s has more bones than the joint limit of %d (max-joints).", noun,
                     (int)reader->limits.joints);
    }
    return by_name;
}

static void check_mask(bl_reader *reader, const bl_bone_list *mask) {
    if (!bl_json_given(mask->source, "bones") && !bl_json_given(mask->source, "branches") &&
        !bl_json_given(mask->source, "weights"))
        bl_fault(reader, "missing", bl_field_place(mask->source, "bones"),
                 "This mask has no joints. Give it \"bones\", \"branches\" or \"weights\".");
    BL_JSON_EACH (weight, mask->weights)
        if (!bl_json_is(weight, BL_JSON_NUMBER) || weight->number < 0 || weight->number > 1)
            bl_fault(reader, bl_json_is(weight, BL_JSON_NUMBER) ? "out-of-range" : "wrong-type", weight,
                     "The weight of \"%.80s\" must be a number from 0 to 1.", weight->key);
}

static void check_chain(bl_reader *reader, const bl_bone_list *chain, int fewest) {
    if (chain->bones && (chain->bone_count < fewest || chain->bone_count > BL_MOST_CHAIN_BONES))
        bl_fault(reader, "limit", bl_field_place(chain->source, "bones"), "An IK chain has %d to %d bones, not %d.",
                 fewest, BL_MOST_CHAIN_BONES, chain->bone_count);
    bl_names bones = {chain->bones, chain->bone_count, sizeof *chain->bones};
    for (const bl_bone_limit *limit = chain->limits; limit < chain->limits + chain->limit_count; limit++) {
        const char *bone = limit->source->key;
        if (chain->bones && bl_names_find(bones, bone) < 0)
            bl_fault(reader, "unknown-bone", limit->source, "\"%.80s\" is not among this chain's \"bones\".%s", bone,
                     bl_suggest(reader->json, bones, bone));
        if (limit->least > limit->most || limit->most > 180)
            bl_fault(reader, "out-of-range", limit->source,
                     "A limit is in degrees from 0 to 180, and its \"min\" must not be over its \"max\".");
    }
}

static void declare_feet(bl_reader *reader, bl_feet *feet) {
    if (feet->leg_count > BL_MOST_FEET) {
        bl_fault(reader, "limit", feet->legs[BL_MOST_FEET].source, "A graph has at most %d legs, not %d.", BL_MOST_FEET,
                 feet->leg_count);
        feet->leg_count = BL_MOST_FEET;
    }
    if (feet->most_slope >= 90)
        bl_fault(reader, "out-of-range", bl_field_place(feet->source, "maxSlope"),
                 "\"maxSlope\" is in degrees, and must be under 90.");
    if (feet->leg_count || !(feet->legs = bl_reader_take(reader, 2, sizeof *feet->legs)))
        return;
    feet->legs[feet->leg_count++] = (bl_bone_list){feet->source, "leftFoot"};
    feet->legs[feet->leg_count++] = (bl_bone_list){feet->source, "rightFoot"};
}

static void check_look_at(bl_reader *reader, const bl_look_at *look) {
    if (look->limit > 180)
        bl_fault(reader, "out-of-range", bl_field_place(look->source, "limit"),
                 "\"limit\" is in degrees, and must be at most 180.");
    if (bl_json_given(look->source, "forward") && look->forward[0] == 0 && look->forward[1] == 0 &&
        look->forward[2] == 0)
        bl_fault(reader, "out-of-range", bl_field_place(look->source, "forward"),
                 "\"forward\" is a direction, so it must not be [0, 0, 0].");
}

static void append_chains(bl_reader *reader, bl_graph *graph) {
    bl_feet *feet = &graph->feet;
    bl_look_at *look = &graph->look_at;
    bl_bone_list *all = bl_reader_take(reader, graph->chain_count + feet->leg_count + 1, sizeof *all);
    if (!all)
        return;
    int count = 0;
    for (int i = 0; i < graph->chain_count; i++)
        all[count++] = graph->chains[i];
    for (int i = 0; i < feet->leg_count; i++)
        all[count++] = feet->legs[i];
    if (look->source)
        all[look->chain = count++] = (bl_bone_list){look->source, "lookAt", look->bones, look->bone_count};
    graph->chains = all;
    graph->chain_count = count;
}

bl_table bl_graph_declare_posing(bl_reader *reader, bl_graph *graph) {
    bl_table masks = declare_bone_lists(reader, graph->masks, graph->mask_count, "mask");
    for (int i = 0; i < graph->mask_count; i++)
        check_mask(reader, &graph->masks[i]);
    if (graph->chain_count > BL_MOST_CHAINS)
        bl_fault(reader, "limit", graph->chains[BL_MOST_CHAINS].source, "A graph has at most %d IK chains, not %d.",
                 BL_MOST_CHAINS, graph->chain_count);
    graph->feet.first_chain = graph->chain_count;
    graph->look_at.chain = -1;
    if (graph->feet.source)
        declare_feet(reader, &graph->feet);
    if (graph->look_at.source)
        check_look_at(reader, &graph->look_at);
    if (graph->feet.source || graph->look_at.source)
        append_chains(reader, graph);
    declare_bone_lists(reader, graph->chains, graph->chain_count, "chain");
    for (int i = 0; i < graph->chain_count; i++)
        check_chain(reader, &graph->chains[i], i == graph->look_at.chain ? 1 : 2);
    return masks;
}
