/**
 * The weapon statements of SceneMax's script, for a console or a debugger. They act on the right hand.
 *
 *     blade = "sword"                  a variable
 *     player.weapon = blade            equips, by id or file name
 *     player.weapon.posture = "ready"  by id or name
 *     player.weapon = empty            unequips
 *
 * A line end or ";" parts statements, "//" starts a comment and "+" joins texts. A character whose name has a space or
 * a dot in it is written in quotes.
 */
#ifndef BACKLOT_SCRIPT_H
#define BACKLOT_SCRIPT_H

#include <backlot/equipment.h>
#include <backlot/error.h>

BL_BEGIN_API

/** Holds the variables, from one run to the next: up to 1,024, with names and values of up to 255 bytes. */
typedef struct bl_script bl_script;

typedef struct bl_script_options {
    /** The equipment of the character with this name, or NULL. Required. */
    bl_equipment *(*find)(void *context, const char *character);
    void *context;
    bl_allocator allocator;
    BL_RESERVED(8);
} bl_script_options;

/** Returns NULL when out of memory. */
BL_API bl_script *bl_script_create(const bl_script_options *options);

BL_API void bl_script_destroy(bl_script *script);

typedef struct bl_script_result {
    bool is_done;
    int statements;   /**< How many ran. */
    int line, column; /**< Of the fault, from 1; 0 when there is none. */
    bl_error error;   /**< Why it is not done. */
} bl_script_result;

/**
 * Runs statements until one fails: on an unknown variable, character, weapon, posture, joint or model. After a syntax
 * error anywhere, none runs. The equipment hears of each change and of its own failures, as always.
 */
BL_API bl_script_result bl_script_run(bl_script *script, const char *text);

/** Checks the syntax alone. `statements` is how many there are. */
BL_API bl_script_result bl_script_check(const char *text);

/** A variable's value until it is next set, or NULL. */
BL_API const char *bl_script_variable(const bl_script *script, const char *name);

BL_END_API

#endif
