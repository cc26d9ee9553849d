/** All that the extension asks of Godot, in plain C. Only engine.c sees Godot's own interface. */
#ifndef BL_ENGINES_GODOT_NATIVE_ENGINE_H
#define BL_ENGINES_GODOT_NATIVE_ENGINE_H

#include <backlot/transform.h>

/** An instance id. Unlike a pointer, it can be kept after the object is freed. */
typedef uint64_t bl_godot_id;

typedef struct bl_godot_object bl_godot_object;

/** An argument. A signature has a letter for each: `i`nteger, `n`umber, `t`ext or `b`ytes. */
typedef struct bl_godot_value {
    int64_t integer;
    double number;
    const char *bytes; /**< A text ends in a NUL. NULL for `null`, which a text may be where the letter is `T`. */
    size_t size;
} bl_godot_value;

enum { BL_GODOT_MOST_ARGUMENTS = 6 };

typedef struct bl_godot_method {
    const char *name;
    const char *signature;
    char result; /**< A letter as in a signature. */
    /** A text or bytes that it returns must outlast the call. */
    bl_godot_value (*call)(void *instance, const bl_godot_value *arguments);
} bl_godot_method;

/** A RefCounted class. */
typedef struct bl_godot_class {
    const char *name;
    void *(*create)(void);
    void (*destroy)(void *instance);
    const bl_godot_method *methods;
    size_t method_count;
} bl_godot_class;

/** Starts the extension, with the arguments that Godot gives to its entry point. `type` must last. */
bool bl_godot_start(void (*find)(void), void *library, void *initialization, const bl_godot_class *type);

/** NULL once the object has been freed. */
bl_godot_object *bl_godot_find(bl_godot_id id);

/** Calls a script's method. Returns its result if that is an int, and otherwise -1. */
int64_t bl_godot_call(bl_godot_id id, const char *method, const char *signature, const bl_godot_value *arguments);

double bl_godot_seconds(void);

typedef enum bl_godot_part { BL_GODOT_POSITION, BL_GODOT_ROTATION, BL_GODOT_SCALE, BL_GODOT_PART_COUNT } bl_godot_part;

/** Sets one part of a Skeleton3D's bone, or with -1 for `bone` of a Node3D. */
void bl_godot_pose(bl_godot_object *object, int bone, bl_godot_part part, const float *numbers);

void bl_godot_set_blend_shape(bl_godot_object *mesh, int shape, float weight);

/* Of a Node3D. The last three need it to be in the tree. */

bool bl_godot_is_in_tree(bl_godot_object *node);
bl_matrix bl_godot_world_matrix(bl_godot_object *node);
void bl_godot_set_world_matrix(bl_godot_object *node, const bl_matrix *matrix);
void bl_godot_locate(bl_godot_object *node, bl_godot_object *space, float place[3]);

#endif
