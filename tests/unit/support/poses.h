/** Graphs with rigs for tests, and reading their poses. */
#ifndef BL_TESTS_POSES_H
#define BL_TESTS_POSES_H

#include "graphs.h"
#include "rigs/maker.h"

#define KEYS(...) ((float[]){__VA_ARGS__})

/** A quaternion's four numbers, for a turn of so many degrees. */
#define ABOUT_X(degrees) half_sine(degrees), 0, 0, half_sine(180 - (degrees))
#define ABOUT_Y(degrees) 0, half_sine(degrees), 0, half_sine(180 - (degrees))
#define ABOUT_Z(degrees) 0, 0, half_sine(degrees), half_sine(180 - (degrees))
float half_sine(double degrees);

/** A linear channel whose `count` keys are spread evenly over one second. */
void add_second(rig_maker *maker, int joint, bl_property property, int count, float *values);

/** Reads quoted(`text`) as "a.graph", in a project with `files`. It lasts until the program ends. */
const bl_document *read_with(const bl_file *files, int count, const char *text);

/** `test_graph` on the rig "rig.glb", whose clips fill its slots. `more` is members of the graph, each with a comma. */
const char *rigged_graph(const char *more, const char *root);

/** The x, y and z of a joint in model space. */
const float *position_of(bl_animator *animator, const char *joint);

#define assert_at(animator, joint, x, y, z, tolerance)                                                                 \
    (assert_near(position_of(animator, joint)[0], x, tolerance),                                                       \
     assert_near(position_of(animator, joint)[1], y, tolerance),                                                       \
     assert_near(position_of(animator, joint)[2], z, tolerance))

/** The largest difference between the numbers of two poses; infinite when one is not a number. */
double distance_between(const bl_matrix *a, const bl_matrix *b, int count);

#endif
