/** Parts of a machine's decision, for a debugger to explain it by. */
#ifndef BL_ANIMATION_NODES_STATE_MACHINE_H
#define BL_ANIMATION_NODES_STATE_MACHINE_H

#include "animation/animator/node.h"

/** The state of `machine` that is the forced one or holds it, or NULL. */
const bl_node *bl_machine_forced_state(const bl_animator *animator, const bl_node *machine);

bool bl_machine_state_is_done(const bl_animator *animator, bl_playing *machine);

bool bl_exit_time_is_reached(const bl_playing *clock, double exit_time);

#endif
