#include "animation/graphs/blend_space.h"

#include "base/maths.h"

#include <math.h>
#include <stdlib.h>

/* Relative tolerances, so that points typed as 0.1, 0.2 and 0.3 are in line, and the corners of a square are on one
 * circle. */
static const double FLAT = 1e-9;

/** A triangulation: for each directed edge, the corner on its left plus one, or 0 outside the hull. */
typedef struct mesh {
    const bl_blend_point *points;
    int count;
    uint16_t *corners;
} mesh;

static int corner_of(const mesh *m, int a, int b) {
    return m->corners[a * m->count + b] - 1;
}

static void set_corner(mesh *m, int a, int b, int corner) {
    m->corners[a * m->count + b] = (uint16_t)(corner + 1);
}

static void add_triangle(mesh *m, int a, int b, int c) {
    set_corner(m, a, b, c);
    set_corner(m, b, c, a);
    set_corner(m, c, a, b);
}

static double cross(const bl_blend_point *a, const bl_blend_point *b, double x, double y) {
    return (b->x - a->x) * (y - a->y) - (b->y - a->y) * (x - a->x);
}

static bool turns_left(const mesh *m, int a, int b, int c) {
    const bl_blend_point *p = &m->points[a], *q = &m->points[b], *r = &m->points[c];
    double size = fabs((q->x - p->x) * (r->y - p->y)) + fabs((q->y - p->y) * (r->x - p->x));
    return cross(p, q, r->x, r->y) > size * FLAT;
}

static bool is_in_circle(const mesh *m, const int triangle[3], int point) {
    const bl_blend_point *p = &m->points[point];
    double sum = 0, size = 0;
    for (int i = 0; i < 3; i++) {
        const bl_blend_point *a = &m->points[triangle[i]], *b = &m->points[triangle[(i + 1) % 3]];
        const bl_blend_point *c = &m->points[triangle[(i + 2) % 3]];
        double term = ((a->x - p->x) * (a->x - p->x) + (a->y - p->y) * (a->y - p->y)) * cross(p, b, c->x, c->y);
        sum += term;
        size += fabs(term);
    }
    return sum > size * FLAT;
}

/** Flips the edge from `a` to `b`, which has the newest point on its left, and those behind it, as far as needed. */
static void make_delaunay(mesh *m, int a, int b) {
    int newest = corner_of(m, a, b), across = corner_of(m, b, a);
    if (across < 0 || !is_in_circle(m, (int[]){a, b, newest}, across) || !turns_left(m, a, across, newest) ||
        !turns_left(m, across, b, newest))
        return;
    set_corner(m, a, b, -1);
    set_corner(m, b, a, -1);
    add_triangle(m, a, across, newest);
    add_triangle(m, across, b, newest);
    make_delaunay(m, a, across);
    make_delaunay(m, across, b);
}

/** Adds the points from left to right, joining each to the edges of the lower and the upper hull that it sees. */
static void triangulate(mesh *m) {
    int hulls[2][BL_MOST_BLEND_POINTS], sizes[2] = {0, 0};
    for (int point = 0; point < m->count; point++) {
        for (int upper = 0; upper < 2; upper++) {
            int *hull = hulls[upper], *size = &sizes[upper];
            for (; *size >= 2; --*size) {
                int a = hull[*size - 1 - upper], b = hull[*size - 2 + upper];
                if (!turns_left(m, a, b, point))
                    break;
                add_triangle(m, a, b, point);
                make_delaunay(m, a, b);
            }
            hull[(*size)++] = point;
        }
    }
}

static void list_parts(bl_arena *arena, const mesh *m, bl_blend_space *space) {
    int *triangles = NULL, *edges = NULL;
    for (int a = 0; a < m->count; a++) {
        for (int b = 0; b < m->count; b++) {
            int c = corner_of(m, a, b);
            if (c > a && b > a) {
                triangles = bl_arena_grow(arena, triangles, space->triangle_count, sizeof(int[3]));
                if (!triangles)
                    return;
                int *triangle = triangles + (size_t)space->triangle_count++ * 3;
                triangle[0] = a, triangle[1] = b, triangle[2] = c;
            }
        }
    }
    for (int a = 0; a < m->count; a++) {
        for (int b = 0; b < m->count; b++) {
            if (triangles ? corner_of(m, a, b) >= 0 && corner_of(m, b, a) < 0 : b == a + 1) {
                edges = bl_arena_grow(arena, edges, space->edge_count, sizeof(int[2]));
                if (!edges)
                    return;
                int *edge = edges + (size_t)space->edge_count++ * 2;
                edge[0] = a, edge[1] = b;
            }
        }
    }
    space->triangles = triangles;
    space->edges = edges;
}

static int by_position(const void *left, const void *right) {
    const bl_blend_point *a = left, *b = right;
    if (a->x != b->x)
        return a->x < b->x ? -1 : 1;
    if (a->y != b->y)
        return a->y < b->y ? -1 : 1;
    return a->animation - b->animation;
}

bl_blend_space bl_blend_space_build(bl_arena *arena, bl_blend_point *points, int count, int axis_count) {
    qsort(points, (size_t)count, sizeof *points, by_position);
    bl_blend_space space = {.points = points, .point_count = 1, .axis_count = axis_count};
    for (int i = 1; i < count; i++)
        if (points[i].x != points[space.point_count - 1].x || points[i].y != points[space.point_count - 1].y)
            points[space.point_count++] = points[i];
    size_t size = (size_t)space.point_count;
    mesh m = {points, space.point_count, bl_allocate(&arena->allocator, size * size, sizeof *m.corners)};
    if (!m.corners) {
        arena->failed = true;
        return space;
    }
    triangulate(&m);
    list_parts(arena, &m, &space);
    bl_free(&arena->allocator, m.corners);
    return space;
}

static bl_mix mix_of(const bl_blend_space *space, const int *points, const double *weights, int count) {
    bl_mix mix = {0};
    for (int i = 0; i < count; i++) {
        if (weights[i] > 0) {
            mix.animations[mix.count] = space->points[points[i]].animation;
            mix.weights[mix.count++] = weights[i];
        }
    }
    return mix;
}

static bl_mix mix_on_hull(const bl_blend_space *space, double x, double y) {
    bl_mix mix = {1, {space->points[0].animation}, {1}};
    double nearest_x = 0, nearest_y = 0;
    for (int i = 0; i < space->edge_count; i++) {
        const int *edge = space->edges + (size_t)i * 2;
        const bl_blend_point *a = &space->points[edge[0]], *b = &space->points[edge[1]];
        double dx = b->x - a->x, dy = b->y - a->y;
        double along =
            bl_clamp(dy == 0 ? (x - a->x) / dx : ((x - a->x) * dx + (y - a->y) * dy) / (dx * dx + dy * dy), 0, 1);
        double on_x = along == 1 ? b->x : a->x + along * dx, on_y = along == 1 ? b->y : a->y + along * dy;
        /* The difference of the two squared distances, in a form that stays exact when the point is far away. */
        double gain =
            (on_x - nearest_x) * ((x - on_x) + (x - nearest_x)) + (on_y - nearest_y) * ((y - on_y) + (y - nearest_y));
        if (i == 0 || gain > 0) {
            nearest_x = on_x;
            nearest_y = on_y;
            mix = mix_of(space, edge, (double[]){1 - along, along}, 2);
        }
    }
    return mix;
}

bl_mix bl_blend_space_mix(const bl_blend_space *space, double x, double y) {
    for (int i = 0; i < space->triangle_count; i++) {
        const int *triangle = space->triangles + (size_t)i * 3;
        double weights[3], sum = 0, positive = 0;
        for (int k = 0; k < 3; k++) {
            weights[k] = cross(&space->points[triangle[(k + 1) % 3]], &space->points[triangle[(k + 2) % 3]], x, y);
            sum += weights[k];
        }
        /* A point on an edge may round to just outside both triangles that share it. */
        double slack = sum * FLAT;
        if (!(sum > 0 && isfinite(sum) && weights[0] >= -slack && weights[1] >= -slack && weights[2] >= -slack))
            continue;
        for (int k = 0; k < 3; k++) {
            weights[k] = weights[k] > slack ? weights[k] : 0;
            positive += weights[k];
        }
        for (int k = 0; k < 3; k++)
            weights[k] /= positive;
        return mix_of(space, triangle, weights, 3);
    }
    return mix_on_hull(space, x, y);
}
