#include "engines/godot/native/engine.h"

#include "base/memory.h"

#include <gdextension_interface.h>

#include <string.h>

/* Godot's values, by their sizes in a 64-bit build with single precision. backlot.gdextension loads in no other. */

typedef struct variant {
    uint64_t opaque[3];
} variant;

/** Room for a String, a StringName or a PackedByteArray. */
typedef struct builtin {
    uint64_t opaque[2];
} builtin;

typedef struct transform {
    float rows[3][3], origin[3];
} transform;

#define FUNCTIONS(X)                                                                                                   \
    X(classdb_construct_object2, ClassdbConstructObject2)                                                              \
    X(classdb_get_method_bind, ClassdbGetMethodBind)                                                                   \
    X(classdb_register_extension_class4, ClassdbRegisterExtensionClass4)                                               \
    X(classdb_register_extension_class_method, ClassdbRegisterExtensionClassMethod)                                    \
    X(classdb_unregister_extension_class, ClassdbUnregisterExtensionClass)                                             \
    X(get_variant_from_type_constructor, GetVariantFromTypeConstructor)                                                \
    X(get_variant_to_type_constructor, GetVariantToTypeConstructor)                                                    \
    X(global_get_singleton, GlobalGetSingleton)                                                                        \
    X(object_call_script_method, ObjectCallScriptMethod)                                                               \
    X(object_get_instance_from_id, ObjectGetInstanceFromId)                                                            \
    X(object_method_bind_ptrcall, ObjectMethodBindPtrcall)                                                             \
    X(object_set_instance, ObjectSetInstance)                                                                          \
    X(packed_byte_array_operator_index, PackedByteArrayOperatorIndex)                                                  \
    X(packed_byte_array_operator_index_const, PackedByteArrayOperatorIndexConst)                                       \
    X(string_name_new_with_utf8_chars, StringNameNewWithUtf8Chars)                                                     \
    X(string_new_with_utf8_chars_and_len2, StringNewWithUtf8CharsAndLen2)                                              \
    X(string_to_utf8_chars, StringToUtf8Chars)                                                                         \
    X(variant_destroy, VariantDestroy)                                                                                 \
    X(variant_get_ptr_builtin_method, VariantGetPtrBuiltinMethod)                                                      \
    X(variant_get_ptr_destructor, VariantGetPtrDestructor)                                                             \
    X(variant_get_type, VariantGetType)                                                                                \
    X(variant_new_nil, VariantNewNil)

typedef enum engine_method {
    SET_BONE,                                  /* Plus a bl_godot_part. */
    SET_NODE = SET_BONE + BL_GODOT_PART_COUNT, /* Likewise. */
    SET_BLEND_SHAPE = SET_NODE + BL_GODOT_PART_COUNT,
    IS_INSIDE_TREE,
    GET_GLOBAL_TRANSFORM,
    SET_GLOBAL_TRANSFORM,
    TO_LOCAL,
    NOTIFY,
    GET_TICKS,
    METHOD_COUNT
} engine_method;

/* A hash stands for a signature, and later versions of Godot keep honouring it. `--dump-extension-api` lists them. */
static const struct {
    const char *type, *name;
    int64_t hash;
} engine_methods[METHOD_COUNT] = {
    {"Skeleton3D", "set_bone_pose_position", 1530502735},
    {"Skeleton3D", "set_bone_pose_rotation", 2823819782},
    {"Skeleton3D", "set_bone_pose_scale", 1530502735},
    {"Node3D", "set_position", 3460891852},
    {"Node3D", "set_quaternion", 1727505552},
    {"Node3D", "set_scale", 3460891852},
    {"MeshInstance3D", "set_blend_shape_value", 1602489585},
    {"Node", "is_inside_tree", 36873697},
    {"Node3D", "get_global_transform", 3229777777},
    {"Node3D", "set_global_transform", 2952846383},
    {"Node3D", "to_local", 192990374},
    {"Object", "notification", 4023243586},
    {"Time", "get_ticks_usec", 3905245786},
};

/** Filled as the library loads, and constant from then on. */
static struct {
#define DECLARE(name, type) GDExtensionInterface##type name;
    FUNCTIONS(DECLARE)
    GDExtensionClassLibraryPtr library;
    const bl_godot_class *type;
    builtin class_name, parent_name;
    GDExtensionMethodBindPtr methods[METHOD_COUNT];
    GDExtensionPtrBuiltInMethod size_of_bytes, resize_bytes;
    GDExtensionObjectPtr time;
} godot;

static builtin name_of(const char *text) {
    builtin name;
    godot.string_name_new_with_utf8_chars(&name, text);
    return name;
}

static void free_name(builtin *name) {
    godot.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING_NAME)(name);
}

static void invoke(engine_method method, void *object, const void *first, const void *second, void *result) {
    godot.object_method_bind_ptrcall(godot.methods[method], object, (const void *[]){first, second}, result);
}

/* Values */

static GDExtensionVariantType type_of(char letter) {
    return letter == 'i'   ? GDEXTENSION_VARIANT_TYPE_INT
           : letter == 'n' ? GDEXTENSION_VARIANT_TYPE_FLOAT
           : letter == 'b' ? GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY
                           : GDEXTENSION_VARIANT_TYPE_STRING;
}

static void write_value(void *out, char letter, bl_godot_value value) {
    GDExtensionVariantFromTypeConstructorFunc wrap = godot.get_variant_from_type_constructor(type_of(letter));
    if (letter == 'i' || letter == 'n') {
        wrap(out, letter == 'i' ? (void *)&value.integer : &value.number);
        return;
    }
    builtin content = {0};
    if (letter == 't') {
        godot.string_new_with_utf8_chars_and_len2(&content, value.bytes, (GDExtensionInt)value.size);
    } else if (value.size) {
        int64_t size = (int64_t)value.size, error = 0;
        godot.resize_bytes(&content, (const void *[]){&size}, &error, 1);
        if (!error)
            memcpy(godot.packed_byte_array_operator_index(&content, 0), value.bytes, value.size);
    }
    wrap(out, &content);
    godot.variant_get_ptr_destructor(type_of(letter))(&content);
}

/** False for another type, or with no memory. Texts go into `arena`; bytes stay the variant's own. */
static bool read_value(const void *given, char letter, bl_arena *arena, bl_godot_value *value) {
    GDExtensionVariantType type = godot.variant_get_type(given);
    if (type != type_of(letter))
        return letter == 'T' && type == GDEXTENSION_VARIANT_TYPE_NIL;
    GDExtensionTypeFromVariantConstructorFunc unwrap = godot.get_variant_to_type_constructor(type);
    if (letter == 'i' || letter == 'n') {
        unwrap(letter == 'i' ? (void *)&value->integer : &value->number, (void *)given);
        return true;
    }
    builtin content = {0};
    int64_t size = 0;
    unwrap(&content, (void *)given);
    if (letter == 'b') {
        godot.size_of_bytes(&content, NULL, &size, 0);
        value->bytes = size ? (const char *)godot.packed_byte_array_operator_index_const(&content, 0) : "";
    } else {
        size = godot.string_to_utf8_chars(&content, NULL, 0);
        char *text = bl_arena_take(arena, (size_t)size + 1, 1);
        if (text)
            text[godot.string_to_utf8_chars(&content, text, size)] = '\0';
        value->bytes = text;
    }
    value->size = (size_t)size;
    godot.variant_get_ptr_destructor(type)(&content);
    return value->bytes != NULL;
}

/* The extension's class */

static void call_method(void *data, GDExtensionClassInstancePtr instance, const GDExtensionConstVariantPtr *given,
                        GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError *error) {
    const bl_godot_method *method = data;
    int32_t wanted = (int32_t)strlen(method->signature);
    bl_godot_value arguments[BL_GODOT_MOST_ARGUMENTS] = {0};
    bl_arena arena = {0};
    *error = (GDExtensionCallError){count < wanted   ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                    : count > wanted ? GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS
                                                     : GDEXTENSION_CALL_OK,
                                    .expected = wanted};
    for (int32_t i = 0; i < wanted && !error->error; i++)
        if (!read_value(given[i], method->signature[i], &arena, &arguments[i]))
            *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i,
                                            (int32_t)type_of(method->signature[i])};
    if (!error->error)
        write_value(result, method->result, method->call(instance, arguments));
    bl_arena_free(&arena);
}

static GDExtensionObjectPtr create_instance(void *data, GDExtensionBool wants_notice) {
    (void)data;
    void *instance = godot.type->create();
    if (!instance)
        return NULL;
    GDExtensionObjectPtr object = godot.classdb_construct_object2(&godot.parent_name);
    godot.object_set_instance(object, &godot.class_name, instance);
    const int64_t postinitialize = 0;
    if (wants_notice)
        invoke(NOTIFY, object, &postinitialize, &(GDExtensionBool){false}, NULL);
    return object;
}

static void free_instance(void *data, GDExtensionClassInstancePtr instance) {
    (void)data;
    godot.type->destroy(instance);
}

static void register_method(const bl_godot_method *method) {
    builtin name = name_of(method->name), empty = {0};
    GDExtensionPropertyInfo result = {type_of(method->result), &empty, &empty, .hint_string = &empty};
    /* Godot passes the arguments of such a method as variants, so one function can take them all. */
    GDExtensionClassMethodInfo info = {&name,
                                       (void *)method,
                                       call_method,
                                       .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG,
                                       .has_return_value = true,
                                       .return_value_info = &result};
    godot.classdb_register_extension_class_method(godot.library, &godot.class_name, &info);
    free_name(&name);
}

static GDExtensionPtrBuiltInMethod find_bytes_method(const char *text, int64_t hash) {
    builtin name = name_of(text);
    GDExtensionPtrBuiltInMethod method = godot.variant_get_ptr_builtin_method(type_of('b'), &name, hash);
    free_name(&name);
    return method;
}

static void initialize(void *data, GDExtensionInitializationLevel level) {
    (void)data;
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    for (int i = 0; i < METHOD_COUNT; i++) {
        builtin type = name_of(engine_methods[i].type), name = name_of(engine_methods[i].name);
        godot.methods[i] = godot.classdb_get_method_bind(&type, &name, engine_methods[i].hash);
        if (i == GET_TICKS)
            godot.time = godot.global_get_singleton(&type);
        free_name(&type);
        free_name(&name);
    }
    godot.size_of_bytes = find_bytes_method("size", 3173160232);
    godot.resize_bytes = find_bytes_method("resize", 848867239);
    godot.class_name = name_of(godot.type->name);
    godot.parent_name = name_of("RefCounted");
    GDExtensionClassCreationInfo4 info = {
        .is_exposed = true, .create_instance_func = create_instance, .free_instance_func = free_instance};
    godot.classdb_register_extension_class4(godot.library, &godot.class_name, &godot.parent_name, &info);
    for (size_t i = 0; i < godot.type->method_count; i++)
        register_method(&godot.type->methods[i]);
}

static void deinitialize(void *data, GDExtensionInitializationLevel level) {
    (void)data;
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    godot.classdb_unregister_extension_class(godot.library, &godot.class_name);
    free_name(&godot.class_name);
    free_name(&godot.parent_name);
}

bool bl_godot_start(void (*find)(void), void *library, void *initialization, const bl_godot_class *type) {
    bool has_all = true;
#define LOAD(name, type)                                                                                               \
    godot.name = (GDExtensionInterface##type)(void (*)(void))((GDExtensionInterfaceGetProcAddress)find)(#name);        \
    has_all &= godot.name != NULL;
    FUNCTIONS(LOAD)
    godot.library = library;
    godot.type = type;
    *(GDExtensionInitialization *)initialization =
        (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    return has_all;
}

/* Godot's objects */

bl_godot_object *bl_godot_find(bl_godot_id id) {
    return id ? godot.object_get_instance_from_id(id) : NULL;
}

int64_t bl_godot_call(bl_godot_id id, const char *method, const char *signature, const bl_godot_value *arguments) {
    bl_godot_object *object = bl_godot_find(id);
    if (!object)
        return -1;
    variant values[BL_GODOT_MOST_ARGUMENTS], result;
    GDExtensionConstVariantPtr pointers[BL_GODOT_MOST_ARGUMENTS];
    int count = 0;
    for (; signature[count]; count++) {
        write_value(&values[count], signature[count], arguments[count]);
        pointers[count] = &values[count];
    }
    builtin name = name_of(method);
    GDExtensionCallError error;
    bl_godot_value answer = {-1};
    godot.variant_new_nil(&result);
    godot.object_call_script_method(object, &name, pointers, count, &result, &error);
    read_value(&result, 'i', NULL, &answer);
    godot.variant_destroy(&result);
    free_name(&name);
    while (count > 0)
        godot.variant_destroy(&values[--count]);
    return answer.integer;
}

double bl_godot_seconds(void) {
    int64_t microseconds = 0;
    invoke(GET_TICKS, godot.time, NULL, NULL, &microseconds);
    return (double)microseconds / 1e6;
}

void bl_godot_pose(bl_godot_object *object, int bone, bl_godot_part part, const float *numbers) {
    if (bone < 0)
        invoke(SET_NODE + part, object, numbers, NULL, NULL);
    else
        invoke(SET_BONE + part, object, &(int64_t){bone}, numbers, NULL);
}

void bl_godot_set_blend_shape(bl_godot_object *mesh, int shape, float weight) {
    invoke(SET_BLEND_SHAPE, mesh, &(int64_t){shape}, &(double){weight}, NULL);
}

bool bl_godot_is_in_tree(bl_godot_object *node) {
    GDExtensionBool is_inside = false;
    invoke(IS_INSIDE_TREE, node, NULL, NULL, &is_inside);
    return is_inside;
}

static transform world_transform(bl_godot_object *node) {
    transform world = {0};
    invoke(GET_GLOBAL_TRANSFORM, node, NULL, NULL, &world);
    return world;
}

bl_matrix bl_godot_world_matrix(bl_godot_object *node) {
    transform world = world_transform(node);
    bl_matrix matrix = {{[15] = 1}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            matrix.m[4 * column + row] = column < 3 ? world.rows[row][column] : world.origin[row];
    return matrix;
}

void bl_godot_set_world_matrix(bl_godot_object *node, const bl_matrix *matrix) {
    transform world;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            *(column < 3 ? &world.rows[row][column] : &world.origin[row]) = matrix->m[4 * column + row];
    invoke(SET_GLOBAL_TRANSFORM, node, &world, NULL, NULL);
}

void bl_godot_locate(bl_godot_object *node, bl_godot_object *space, float place[3]) {
    transform world = world_transform(node);
    invoke(TO_LOCAL, space, world.origin, NULL, place);
}
