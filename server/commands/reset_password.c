/* `backlot reset-password`: the way in for whoever holds the data folder. */
#include "commands/reset_password.h"

#include "auth/auth.h"
#include "base/text.h"
#include "cli/print.h"
#include "cli/prompt.h"
#include "hosts/platform.h"
#include "support/clock.h"

typedef struct reset {
    bl_person person;
    bl_password_hash password;
} reset;

static bool store_password(bl_db *db, void *context) {
    const reset *r = context;
    bl_db_set_password(db, r->person.id, &r->password, &(bl_digest){0});
    bl_db_end_delegations(db, r->person.id);
    bl_db_add_audit(db,
                    &(bl_audit_entry){.time = bl_now(),
                                      .actor = r->person.name,
                                      .action = "password.reset",
                                      .detail = "In the data folder. Their sessions, tokens and invitations ended."});
    return true;
}

static int reset_in(bl_store *store, const char *name, bl_arena *arena) {
    reset r;
    bl_store_fault fault;
    bl_db *db = bl_store_begin_read(store);
    bool is_found = bl_db_find_person(db, name, &r.person);
    if (!bl_store_end_read(db, &fault))
        return bl_complain("%s", fault.message);
    if (!is_found)
        return bl_complain("Nobody has the name \"%s\".", name);
    const char *password = bl_prompt(arena, "New password: ", true);
    if (!password || !bl_password_is_usable(password))
        return bl_complain("A password has %d to %d characters.", BL_SHORTEST_PASSWORD, BL_LONGEST_PASSWORD);
    if (bl_prompt_was_typed() && !bl_text_equal(password, bl_prompt(arena, "Once more: ", true)))
        return bl_complain("The two differ, so nothing was changed.");
    if (!bl_password_hash_new(password, BL_USUAL_PASSWORD_COST, &r.password))
        return bl_complain("There is not enough memory.");
    if (!bl_store_write(store, store_password, &r, &fault))
        return bl_complain("%s", fault.message);
    bl_print_line(stdout, "%s has a new password. Their sessions, tokens and invitations have ended.", r.person.name);
    return BL_EXIT_DONE;
}

static int run(const bl_arguments *arguments) {
    bl_arena arena = {0};
    const char *folder = bl_argument(arguments, "data");
    bl_store_fault fault;
    bool is_there = bl_entry_at(bl_arena_print(&arena, "%s/backlot.db", folder), true).type == BL_ENTRY_FILE;
    bl_store *store = is_there ? bl_store_open(folder, &fault) : NULL;
    int status = store      ? reset_in(store, arguments->operands[0], &arena)
                 : is_there ? bl_complain("%s", fault.message)
                            : bl_complain("%s is not a data folder: it has no backlot.db.", folder);
    if (store)
        bl_store_close(store);
    bl_arena_free(&arena);
    return status;
}

static const bl_option options[] = {{"data", "DIR", "The data folder. Stop its server first.", .is_required = true}};

const bl_command bl_reset_password_command = {
    .name = "reset-password",
    .operands = "NAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Gives a person a new password, in the data folder.",
    .details = "It asks at the terminal, or reads a line from standard input.",
    .options = options,
    .option_count = BL_COUNT(options),
    .run = run,
};
