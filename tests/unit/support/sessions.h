/** Driving debug sessions in tests. */
#ifndef BL_TESTS_SESSIONS_H
#define BL_TESTS_SESSIONS_H

#include "animation/replay/session.h"
#include "random_graphs.h"

/** The test graph around `root`, with the IK chain "arm", as the file graphs/a.graph. It lasts as scratch() does. */
const bl_document *graph_document(const char *root);

/** Applies the quoted() control. Returns "", or why it was refused. */
const char *control(bl_session *session, const char *json);

#define assert_control(session, json) assert_string_equal(control(session, json), "")

/** Updates `count` times. Returns the last result. */
bl_step_result take_steps(bl_session *session, int count, double seconds);

const char *recording_of(const bl_session *session, bl_step_range steps);

/** A hash of every bit of the last frame. */
uint64_t frame_hash(bl_animator *animator);

/**
 * Takes `count` steps with seeded inputs, controls and reloads among `graphs`, of which there are two. Puts each
 * frame's hash at its step in `hashes`.
 */
void take_random_steps(bl_session *session, bl_document *const *graphs, uint64_t seed, int count, uint64_t *hashes);

#endif
