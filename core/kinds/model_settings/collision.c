#include "kinds/model_settings/collision.h"

#include "base/geometry.h"
#include "base/maths.h"
#include "import/import.h"

#include <math.h>
#include <string.h>

enum { RECENT_CORNERS = 1024, SPHERE_POINTS = 256, MOST_COMPARED_PARTS = 64, MOST_SPHERE_POINTS = 1 << 18 };

typedef struct surface_area {
    const char *name;
    double area;
} surface_area;

struct bl_collision {
    double min[3], max[3];
    double hull_volume; /**< Negative when it could not be measured. */
    surface_area **surfaces;
    int surface_count;
};

static void start_bounds(double *min, double *max) {
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = INFINITY;
        max[axis] = -INFINITY;
    }
}

static void widen(double *min, double *max, const double *point, double margin) {
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = fmin(min[axis], point[axis] - margin);
        max[axis] = fmax(max[axis], point[axis] + margin);
    }
}

static double volume_between(const double *a, const double *b) {
    return fabs((b[0] - a[0]) * (b[1] - a[1]) * (b[2] - a[2]));
}

static double triangle_area(const double *a, const double *b, const double *c) {
    bl_vector to_b = {b[0] - a[0], b[1] - a[1], b[2] - a[2]}, to_c = {c[0] - a[0], c[1] - a[1], c[2] - a[2]};
    return bl_length(bl_cross(to_b, to_c)) / 2;
}

static void add_point(bl_buffer *points, const double *point) {
    bl_buffer_append(points, (const char *)point, 3 * sizeof *point);
}

/** Frees the points. Negative when there is nothing to measure with. */
static double measure_hull(const bl_files *files, bl_buffer *points) {
    bl_hull_measure measure = files->source->hull_volume;
    size_t count = points->size / (3 * sizeof(double));
    double volume = measure && !points->failed ? measure((const double *)(void *)points->bytes, count) : -1;
    files->arena->failed |= points->failed;
    bl_buffer_free(points);
    return volume;
}

typedef struct mesh_totals {
    bl_collision *collision;
    bl_table by_name;
    surface_area *last;
    bl_buffer points;
    /** Neighbouring triangles share their corners, which this keeps out of `points` cheaply. */
    size_t recent[RECENT_CORNERS];
} mesh_totals;

static surface_area *find_surface(mesh_totals *s, const char *name) {
    bl_arena *arena = s->by_name.arena;
    bl_collision *collision = s->collision;
    surface_area *surface = s->last && strcmp(s->last->name, name) == 0 ? s->last : bl_table_get(&s->by_name, name);
    if (surface)
        return surface;
    surface = bl_arena_take(arena, 1, sizeof *surface);
    surface_area **all = bl_arena_grow(arena, collision->surfaces, collision->surface_count, sizeof(surface_area *));
    if (!surface || !all)
        return NULL;
    surface->name = bl_arena_print(arena, "%s", name);
    bl_table_put(&s->by_name, surface->name, surface);
    collision->surfaces = all;
    all[collision->surface_count++] = surface;
    return surface;
}

static void add_corner(mesh_totals *s, const float *corner, const double *point) {
    uint32_t bits[3];
    memcpy(bits, corner, sizeof bits);
    size_t *end = &s->recent[((bits[0] * 31 + bits[1]) * 31 + bits[2]) * 2654435761U >> 22];
    const double *seen = *end ? (const double *)(void *)(s->points.bytes + *end) - 3 : NULL;
    if (seen && seen[0] == point[0] && seen[1] == point[1] && seen[2] == point[2])
        return;
    widen(s->collision->min, s->collision->max, point, 0);
    add_point(&s->points, point);
    *end = s->points.size;
}

static void add_triangle(void *context, const float corners[3][3], const char *material) {
    mesh_totals *s = context;
    double points[3][3];
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 3; axis++)
            points[i][axis] = corners[i][axis];
        add_corner(s, corners[i], points[i]);
    }
    s->last = find_surface(s, material);
    if (s->last)
        s->last->area += triangle_area(points[0], points[1], points[2]);
}

static const void *read_collision(bl_opening *opening) {
    bl_collision *collision = bl_arena_take(opening->arena, 1, sizeof *collision);
    if (!collision)
        return NULL;
    start_bounds(collision->min, collision->max);
    mesh_totals s = {collision, {opening->arena}, .points.allocator = opening->arena->allocator};
    if (!bl_model_file_visit_triangles(opening, add_triangle, &s) || !collision->surface_count) {
        bl_buffer_free(&s.points);
        return bl_opening_fail(opening, "It has no triangles.");
    }
    collision->hull_volume = measure_hull(opening->files, &s.points);
    return collision;
}

const bl_format bl_collision_format = {"collision", read_collision};

int bl_surface_material(const bl_catalogue *catalogue, const char *surface) {
    const bl_model_material *own = bl_table_get(&catalogue->surfaces, surface);
    return own ? (int)(own - bl_model_materials) : bl_material_of_surface(surface);
}

static const bl_model_material *most_area(const double *areas) {
    int best = 0;
    for (int i = 1; i < BL_MATERIAL_COUNT; i++)
        best = areas[i] > areas[best] ? i : best;
    return &bl_model_materials[best];
}

void bl_entry_take_file(const bl_catalogue *catalogue, bl_catalogue_entry *entry, const char *path,
                        const bl_collision *collision) {
    double areas[BL_MATERIAL_COUNT] = {0};
    for (int i = 0; i < collision->surface_count; i++)
        areas[bl_surface_material(catalogue, collision->surfaces[i]->name)] += collision->surfaces[i]->area;
    entry->material = most_area(areas);
    entry->file_volume = collision->hull_volume;
    entry->geometry.file = path;
    memcpy(entry->geometry.min, collision->min, sizeof collision->min);
    memcpy(entry->geometry.max, collision->max, sizeof collision->max);
}

void bl_entry_take_parts(const bl_catalogue *catalogue, bl_catalogue_entry *entry) {
    double areas[BL_MATERIAL_COUNT] = {0}, *min = entry->geometry.min, *max = entry->geometry.max;
    start_bounds(min, max);
    for (int i = 0; i < entry->sphere_count; i++) {
        const bl_catalogue_sphere *sphere = &entry->spheres[i];
        widen(min, max, sphere->centre, sphere->radius);
        areas[bl_surface_material(catalogue, sphere->surface)] += 4 * BL_PI * sphere->radius * sphere->radius;
    }
    for (int i = 0; i < entry->box_count; i++) {
        const bl_catalogue_box *box = &entry->boxes[i];
        double x = fabs(box->max[0] - box->min[0]), y = fabs(box->max[1] - box->min[1]),
               z = fabs(box->max[2] - box->min[2]);
        widen(min, max, box->min, 0);
        widen(min, max, box->max, 0);
        areas[bl_surface_material(catalogue, box->surface)] += 2 * (x * y + y * z + z * x);
    }
    for (int i = 0; i < entry->triangle_count; i++) {
        const bl_catalogue_triangle *triangle = &entry->triangles[i];
        for (int corner = 0; corner < 3; corner++)
            widen(min, max, triangle->corners[corner], 0);
        areas[bl_surface_material(catalogue, triangle->surface)] +=
            triangle_area(triangle->corners[0], triangle->corners[1], triangle->corners[2]);
    }
    entry->material = most_area(areas);
}

/** Points on a golden spiral, a little outside the sphere, so that their hull has the sphere's own volume. */
static void add_sphere(bl_buffer *points, const bl_catalogue_sphere *sphere, int count) {
    double radius = sphere->radius * (1 + 1.97 / count);
    for (int i = 0; i < count; i++) {
        double z = 1 - (2.0 * i + 1) / count, ring = sqrt(1 - z * z), angle = i * BL_PI * (3 - sqrt(5));
        add_point(points,
                  (double[]){sphere->centre[0] + radius * ring * bl_cos(angle),
                             sphere->centre[1] + radius * ring * bl_sin(angle), sphere->centre[2] + radius * z});
    }
}

static double hull_of_parts(const bl_files *files, const bl_catalogue_entry *entry) {
    bl_buffer points = {.allocator = files->arena->allocator};
    for (int i = 0; i < entry->sphere_count; i++)
        add_sphere(&points, &entry->spheres[i],
                   (int)bl_clamp((double)MOST_SPHERE_POINTS / entry->sphere_count, 12, SPHERE_POINTS));
    for (int i = 0; i < entry->box_count; i++) {
        const double *ends[] = {entry->boxes[i].min, entry->boxes[i].max};
        for (int corner = 0; corner < 8; corner++)
            add_point(&points, (double[]){ends[corner & 1][0], ends[(corner >> 1) & 1][1], ends[corner >> 2][2]});
    }
    for (int i = 0; i < entry->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            add_point(&points, entry->triangles[i].corners[corner]);
    return measure_hull(files, &points);
}

/** Spheres count first, then boxes. */
static void bound_part(const bl_catalogue_entry *entry, int part, double *min, double *max) {
    start_bounds(min, max);
    if (part < entry->sphere_count) {
        widen(min, max, entry->spheres[part].centre, entry->spheres[part].radius);
    } else {
        widen(min, max, entry->boxes[part - entry->sphere_count].min, 0);
        widen(min, max, entry->boxes[part - entry->sphere_count].max, 0);
    }
}

/** Parts that don't overlap can't have more volume than their hull, which then need not be found. */
static bool may_overlap(const bl_catalogue_entry *entry) {
    int count = entry->sphere_count + entry->box_count;
    double min[MOST_COMPARED_PARTS][3], max[MOST_COMPARED_PARTS][3];
    if (count > MOST_COMPARED_PARTS)
        return true;
    for (int i = 0; i < count; i++) {
        bound_part(entry, i, min[i], max[i]);
        for (int j = 0; j < i; j++) {
            bool overlaps = true;
            for (int axis = 0; axis < 3; axis++)
                overlaps &= min[i][axis] < max[j][axis] && min[j][axis] < max[i][axis];
            if (overlaps)
                return true;
        }
    }
    return false;
}

static double volume_of_parts(const bl_catalogue_entry *entry) {
    double volume = 0;
    for (int i = 0; i < entry->sphere_count; i++) {
        double radius = entry->spheres[i].radius;
        volume += BL_PI * radius * radius * radius * 4 / 3;
    }
    for (int i = 0; i < entry->box_count; i++)
        volume += volume_between(entry->boxes[i].min, entry->boxes[i].max);
    return volume;
}

double bl_entry_volume(bl_catalogue *catalogue, const bl_catalogue_entry *entry) {
    const bl_model_geometry *geometry = &entry->geometry;
    double parts = geometry->file || entry->triangle_count ? INFINITY : volume_of_parts(entry);
    if (isfinite(parts) && !may_overlap(entry))
        return parts;
    double hull = geometry->file ? entry->file_volume : hull_of_parts(catalogue->reader->files, entry);
    catalogue->rough_count += hull < 0;
    return fmin(parts, hull < 0 ? volume_between(geometry->min, geometry->max) : hull);
}
