/* One update: take the inputs, advance all that plays, then let each current machine switch, outermost first. */
#include "animation/animator/node.h"

#include "base/maths.h"

#include <math.h>

static double kept_in(bl_damper *damper, double seconds, double damping) {
    if (damper->seconds != seconds)
        *damper = (bl_damper){seconds, bl_decay(seconds / damping)};
    return damper->kept;
}

/** A trigger is true in the update that it is pressed for, and for as long as it then waits. */
static void take_trigger(bl_animator *animator, int input, double seconds) {
    bl_press *press = &animator->presses[input];
    bool is_new = animator->wanted[input] != 0, is_true = is_new;
    double wait = 0;
    if (is_new || press->wait > 0) {
        wait = is_new ? animator->graph->feeds[input].hold : press->wait - fabs(seconds);
        is_true |= wait > -1e-9;
    }
    *press = (bl_press){wait > 0 ? wait : 0, is_new};
    animator->values[input] = is_true;
    animator->wanted[input] = 0;
    animator->has_presses |= is_true;
}

static void take_inputs(bl_animator *animator, double seconds) {
    const bl_graph *graph = animator->graph;
    bl_damper *damper = animator->dampers;
    animator->has_presses = false;
    for (int i = 0; i < graph->value_count; i++) {
        const bl_input *input = &graph->inputs[i];
        if (i >= graph->input_count)
            animator->wanted[i] = bl_fed_value(input, bl_evaluate(animator, graph->feeds[i].expression, NULL, false));
        double wanted = animator->wanted[i];
        bool is_damped = bl_input_is_damped(input);
        if (is_damped && animator->values[i] != wanted) {
            double left = (animator->values[i] - wanted) * kept_in(damper, fabs(seconds), input->damping);
            /* It arrives in the end, so that "speed = 0" comes true and no subnormal number slows the game. */
            animator->values[i] = fabs(left) > 1e-9 && isfinite(left) ? wanted + left : wanted;
        } else if (input->type == BL_INPUT_TRIGGER) {
            take_trigger(animator, i, seconds);
        } else {
            animator->values[i] = wanted;
        }
        damper += is_damped;
    }
}

bl_playing *bl_node_enter(bl_animator *animator, const bl_node *node, double weight, double phase) {
    bl_fade_make_room(animator, node);
    bl_playing *playing = bl_playing_take(animator, node);
    if (animator->observer && animator->observer->entered)
        animator->observer->entered(animator->observer->context, node);
    bl_fire_all(animator, node, node->entry_events, node->entry_event_count, weight);
    node->type->enter(animator, playing, weight, phase);
    return playing;
}

void bl_node_leave(bl_animator *animator, const bl_playing *playing, double weight) {
    const bl_node *node = playing->node;
    for (const bl_playing *child = playing->first; child; child = bl_next_current(node->type, child))
        bl_node_leave(animator, child, weight * bl_fade_progress(playing));
    bl_fire_all(animator, node, node->exit_events, node->exit_event_count, weight);
}

/** The rest pose from before the first update is never kept. */
static bool keeps_pose(const bl_animator *animator) {
    const bl_detail *detail = &animator->detail;
    return detail->skips && animator->posed > BL_POSED_BARE && animator->updates > 0 &&
           ((unsigned)animator->updates + detail->turn) % ((unsigned)detail->skips + 1) != 0;
}

void bl_animator_update(bl_animator *animator, double seconds) {
    seconds = isfinite(seconds) ? bl_clamp(seconds, -1e12, 1e12) : 0;
    animator->event_count = 0;
    animator->spare_events = BL_SPARE_EVENTS;
    animator->room_to_finish = animator->graph->root.live_events * (BL_MOST_ENTRIES - 1);
    if (animator->graph->feet.leg_count)
        bl_footings_keep(animator);
    animator->seconds = seconds;
    take_inputs(animator, seconds);
    if (animator->set != animator->inertia.set || animator->inertia.lacks_nodes)
        bl_inertia_catch_up(animator);
    if (!animator->is_whole) {
        animator->is_whole = true;
        for (; animator->event_count < animator->owed_count; animator->event_count++) {
            animator->events[animator->event_count] = animator->owed[animator->event_count];
            animator->event_causes[animator->event_count] = NULL;
        }
        animator->owed_count = 0;
        if (animator->root)
            bl_node_complete(animator, animator->root, 1, 0);
        else
            animator->root = bl_node_enter(animator, &animator->graph->root, 1, 0);
    }
    if (animator->inertia.is_held)
        bl_inertia_release(animator);
    bl_node_update(animator, animator->root, seconds, 1, true);
    if (animator->inertia.length > 0)
        bl_inertia_advance(animator);
    if (animator->graph->root_motion.rule.joint >= 0)
        animator->motion = bl_node_motion(animator, animator->root).motion;
    bool has_curves = animator->graph->curves.count > 0;
    if (has_curves) {
        bl_curves_update(animator);
        animator->has_switched = false;
    }
    bl_node_decide(animator, animator->root, 1);
    if (has_curves && animator->has_switched)
        bl_curves_update(animator);
    if (animator->inertia.is_held)
        bl_inertia_release(animator);
    animator->detail.has_kept = keeps_pose(animator);
    if (!animator->detail.has_kept)
        bl_pose_forget(animator);
    animator->time += seconds;
    animator->updates++;
}
