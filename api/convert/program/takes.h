/** Finds the takes of an FBX file that Assimp gets wrong: those with layers to blend, or curves that go on past their
 * keys. */
#ifndef BL_CONVERT_PROGRAM_TAKES_H
#define BL_CONVERT_PROGRAM_TAKES_H

#include "base/table.h"
#include "convert/program/curves.h"

/** The start of one record, such as `P: "Weight", "Number", "", "A", 100`. Its name is the first word. */
typedef struct bl_fbx_record {
    int depth, count;
    char words[6][1024]; /**< Numbers are spelled out, and texts have no quotes. */
} bl_fbx_record;

/** Start from all zero, and free the arena, which tells whether memory ran out. */
struct bl_fbx_takes {
    bl_arena arena;
    bl_table objects;             /**< By id. */
    struct bl_fbx_object *object; /**< The one whose records are being read. */
    int end;                      /**< Of that curve, being read: 0 before its keys, 1 after them. */
    bl_table faults;              /**< By the take's name. */
};

/** Call it for each record, in the file's order. */
void bl_fbx_takes_add_record(bl_fbx_takes *takes, const bl_fbx_record *record);

/** The keys of the last AnimationCurve record. */
void bl_fbx_takes_add_curve(bl_fbx_takes *takes, const bl_fbx_curve *curve);

/** Fills `faults` with whole sentences, which say what is lost and how to export the take again. */
void bl_fbx_takes_judge(bl_fbx_takes *takes);

#endif
