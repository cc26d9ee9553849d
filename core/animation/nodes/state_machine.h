/** A machine's reading, and the parts of its decision that a debugger explains it by. */
#ifndef BL_ANIMATION_NODES_STATE_MACHINE_H
#define BL_ANIMATION_NODES_STATE_MACHINE_H

#include "animation/animator/node.h"

/* state_machine_read.c */

struct bl_compiler;
void bl_machine_read(struct bl_compiler *c, bl_node *node);
void bl_machine_lint(bl_reader *reader, const bl_node *machine);

/* state_machine.c */

/** The state of `machine` that is the forced one or holds it, or NULL. */
const bl_node *bl_machine_forced_state(const bl_animator *animator, const bl_node *machine);

bool bl_machine_state_is_done(const bl_animator *animator, bl_playing *machine);

bool bl_exit_time_is_reached(const bl_playing *clock, double exit_time);

#endif
