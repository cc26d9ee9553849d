/*
 * The volume of a convex hull, by quickhull, for builds that can't have qhull. The points are first put on a grid of a
 * million steps along each axis, where every test of a side is exact in 64 bits, so that rounding can't tear the hull.
 */
#include "base/quickhull.h"

#include "base/memory.h"

#include <limits.h>
#include <math.h>

static const double GRID = 1 << 20;

typedef struct point {
    int64_t at[3];
    int next;     /**< Among the points that lie outside one face; -1 for the last. */
    int new_face; /**< The last face to be made whose first corner this is. */
} point;

typedef struct face {
    int corners[3];    /**< Anticlockwise, seen from outside. */
    int neighbours[3]; /**< Across the edge that starts at each corner. */
    int64_t normal[3];
    int outside; /**< The farthest of the points that lie outside it, or -1. */
    int next_gone;
    bool is_gone;
} face;

typedef struct hull {
    bl_arena arena;
    point *points;
    face *faces;
    int face_count;
} hull;

static face face_of(const hull *h, int a, int b, int c) {
    face f = {{a, b, c}, .outside = -1, .next_gone = -1};
    const int64_t *p = h->points[a].at, *q = h->points[b].at, *r = h->points[c].at;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        f.normal[i] = (q[j] - p[j]) * (r[k] - p[k]) - (q[k] - p[k]) * (r[j] - p[j]);
    }
    return f;
}

/** Six times the volume of the tetrahedron on the face and the point. It is above 0 outside. */
static int64_t height(const hull *h, const face *f, int index) {
    const int64_t *p = h->points[index].at, *corner = h->points[f->corners[0]].at;
    return f->normal[0] * (p[0] - corner[0]) + f->normal[1] * (p[1] - corner[1]) + f->normal[2] * (p[2] - corner[2]);
}

static bool add_face(hull *h, face f) {
    face *faces = bl_arena_grow(&h->arena, h->faces, h->face_count, sizeof f);
    if (faces)
        (h->faces = faces)[h->face_count++] = f;
    return faces != NULL;
}

/** Gives the point to a face from `first` on that it lies outside of, if there is one. */
static void assign(hull *h, int index, int first) {
    for (face *f = h->faces + first; f < h->faces + h->face_count; f++) {
        int64_t own = f->is_gone ? 0 : height(h, f, index);
        if (own <= 0)
            continue;
        int *place = f->outside >= 0 && height(h, f, f->outside) > own ? &h->points[f->outside].next : &f->outside;
        h->points[index].next = *place;
        *place = index;
        return;
    }
}

/** Replaces the faces that `start`'s farthest point sees with a cone from their horizon to that point. */
static void grow(hull *h, int start) {
    int tip = h->faces[start].outside, first = h->face_count, last_gone = start;
    h->faces[start].is_gone = true;
    for (int gone = start; gone >= 0; gone = h->faces[gone].next_gone) {
        for (int edge = 0; edge < 3; edge++) {
            int index = h->faces[gone].neighbours[edge];
            int from = h->faces[gone].corners[edge], to = h->faces[gone].corners[(edge + 1) % 3];
            face *other = &h->faces[index];
            if (other->is_gone)
                continue;
            if (height(h, other, tip) > 0) {
                other->is_gone = true;
                last_gone = h->faces[last_gone].next_gone = index;
                continue;
            }
            other->neighbours[other->corners[0] == to ? 0 : other->corners[1] == to ? 1 : 2] = h->face_count;
            h->points[from].new_face = h->face_count;
            face made = face_of(h, from, to, tip);
            made.neighbours[0] = index;
            if (!add_face(h, made))
                return;
        }
    }
    for (int i = first; i < h->face_count; i++) {
        int following = h->faces[i].neighbours[1] = h->points[h->faces[i].corners[1]].new_face;
        h->faces[following].neighbours[2] = i;
    }
    for (int gone = start; gone >= 0; gone = h->faces[gone].next_gone) {
        for (int index = h->faces[gone].outside, next; index >= 0; index = next) {
            next = h->points[index].next;
            assign(h, index, first);
        }
    }
}

/** Returns the volume of one cell of the grid. */
static double put_on_grid(hull *h, const double *points, size_t count) {
    double cell = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            low = fmin(low, points[3 * i + axis]);
            high = fmax(high, points[3 * i + axis]);
        }
        double step = (high - low) / GRID;
        for (size_t i = 0; i < count; i++) {
            double place = (points[3 * i + axis] - low) / step;
            h->points[i].at[axis] = place > 0 && place < 2 * GRID ? llround(place) : 0;
        }
        cell *= step;
    }
    return cell;
}

/** Starts with the two sides of one triangle. Returns false when the points lie on one line. */
static bool start_flat(hull *h, int count) {
    int far = 0;
    for (int i = 1; i < count && !far; i++)
        for (int axis = 0; axis < 3; axis++)
            far = h->points[i].at[axis] != h->points[0].at[axis] ? i : far;
    for (int i = far + 1; i < count; i++) {
        face front = face_of(h, 0, far, i), back = face_of(h, 0, i, far);
        front.neighbours[0] = front.neighbours[1] = front.neighbours[2] = 1;
        if (front.normal[0] || front.normal[1] || front.normal[2])
            return add_face(h, front) && add_face(h, back);
    }
    return false;
}

/** The first point off the triangle makes a tetrahedron. Only then is a point that no face sees inside the hull. */
static bool start_solid(hull *h, int count) {
    for (int i = 0; i < count; i++) {
        int64_t side = height(h, h->faces, i);
        if (side == 0)
            continue;
        h->faces[side < 0].outside = i;
        h->points[i].next = -1;
        grow(h, side < 0);
        return !h->arena.failed;
    }
    return false;
}

double bl_quickhull_volume(const double *points, size_t count) {
    hull h = {0};
    h.points = count <= INT_MAX / 8 ? bl_arena_take(&h.arena, count, sizeof *h.points) : NULL;
    double cell = h.points ? put_on_grid(&h, points, count) : 0, sum = 0;
    if (h.points && start_flat(&h, (int)count) && start_solid(&h, (int)count)) {
        for (int i = 0; i < (int)count; i++)
            assign(&h, i, 0);
        for (int i = 0; i < h.face_count && !h.arena.failed; i++)
            if (!h.faces[i].is_gone && h.faces[i].outside >= 0)
                grow(&h, i);
        for (int i = 0; i < h.face_count; i++)
            sum -= h.faces[i].is_gone ? 0 : (double)height(&h, &h.faces[i], 0);
    }
    double volume = h.points && !h.arena.failed && isfinite(cell) ? sum * cell / 6 : -1;
    bl_arena_free(&h.arena);
    return volume;
}
