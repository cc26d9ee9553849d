/**
 * What C# calls in place of the public functions that take or give a struct, so that it knows the layout of none.
 * package/Runtime/Native.cs declares each function, and the build exports those that it names.
 */
#ifndef BL_ENGINES_DOTNET_NATIVE_GLUE_H
#define BL_ENGINES_DOTNET_NATIVE_GLUE_H

#include "base/buffer.h"

#include <backlot/host.h>

/** `character` is the context that it was made with. */
typedef void (*bl_dotnet_event_hook)(void *character, const char *name, const char *path, double weight, int count,
                                     int window, const char *data);
typedef void (*bl_dotnet_weapon_hook)(void *character, bool is_attached, int slot, const char *weapon,
                                      const char *posture, const char *attachment_point, const char *reason);

typedef struct bl_dotnet_link {
    bl_link *link; /**< NULL until it has started. */
    bl_host host;
    bl_dotnet_event_hook on_event;
    bl_dotnet_weapon_hook on_weapon;
    void *bundle;    /**< The bytes that its first library reads. */
    bl_buffer reply; /**< The bytes or the text that the last call gave. */
    bl_error error;  /**< Why the last call here failed. */
} bl_dotnet_link;

/** Empties the reply, and gives it to be written. */
bl_buffer *bl_dotnet_start_reply(bl_dotnet_link *own);

/** False, with the error set, when some of the reply was lost. */
bool bl_dotnet_end_reply(bl_dotnet_link *own);

/** Sets the error to say that there is not enough memory. */
void bl_dotnet_lack_memory(bl_dotnet_link *own);

#endif
