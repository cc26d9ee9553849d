/* `backlot backup`, `backlot restore` and `backlot verify`. */
#include "commands/backup.h"

#include "cli/remote.h"
#include "hosts/platform.h"
#include "store/maintenance.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_bool is_interrupted;

static void note_interrupt(int number) {
    (void)number;
    atomic_store(&is_interrupted, true);
}

static bool was_interrupted(void *context) {
    (void)context;
    return atomic_load(&is_interrupted);
}

/** So that an unfinished file is removed. */
static void catch_interrupts(void) {
    signal(SIGINT, note_interrupt);
    signal(SIGTERM, note_interrupt);
    signal(SIGPIPE, SIG_IGN);
}

static int complain(const char *message) {
    return bl_complain("%s", was_interrupted(NULL) ? "Interrupted." : message);
}

static void print_faults(const bl_integrity *integrity) {
    for (int i = 0; i < integrity->fault_count; i++)
        bl_complain("%s", integrity->faults[i]);
}

static int check_database(bl_arena *arena, const char *database, const char *name) {
    bl_integrity integrity = {arena, &is_interrupted};
    bl_store_fault fault;
    if (!bl_database_check(database, &integrity, &fault))
        return complain(fault.message);
    print_faults(&integrity);
    if (integrity.fault_count)
        return bl_complain("The database in %s is damaged.", name);
    printf("%s is sound: %lld contents, of %lld bytes in all, match their hashes.\n", name,
           (long long)integrity.contents, (long long)integrity.bytes);
    return BL_EXIT_DONE;
}

static int download(const bl_arguments *arguments, bl_arena *arena, FILE *file) {
    bl_address address;
    const char *fault =
        bl_address_read(arena, bl_argument(arguments, "url"), bl_argument(arguments, "token"), &address);
    if (fault || !address.token[0])
        return bl_usage_error(arguments, "%s", fault ? fault : "Give --data, or an administrator's --token.");
    bl_client client = {&address, was_interrupted};
    bl_exchange exchange = {
        .target = "/backup", .on_data = bl_client_write_to_stream, .context = file, .is_patient = true};
    bool has_come = bl_client_send(&client, &exchange);
    bl_buffer_free(&exchange.reply);
    bl_client_close(&client);
    return has_come ? BL_EXIT_DONE : complain(exchange.fault);
}

static int fill(const bl_arguments *arguments, bl_arena *arena, FILE *file, const char *path) {
    const char *folder = bl_argument(arguments, "data");
    bl_store_fault fault;
    if (!folder)
        return download(arguments, arena, file);
    return bl_backup_write(bl_arena_print(arena, "%s/backlot.db", folder), path, &is_interrupted, &fault)
               ? BL_EXIT_DONE
               : complain(fault.message);
}

/** An earlier backup of that name is replaced only by one that passes its checks. */
static int back_up(const bl_arguments *arguments, bl_arena *arena) {
    const char *name = arguments->operands[0];
    bl_store_fault fault;
    bl_entry old = bl_entry_at(name, true);
    if (old.type != BL_ENTRY_NONE && (old.type != BL_ENTRY_FILE || (old.size && !bl_backup_is_whole(name, &fault))))
        return bl_complain("%s is there already and is not a whole backup, so it was left as it is.", name);
    char *path = (char *)bl_arena_print(arena, "%s.part-XXXXXX", name);
    int descriptor = arena->failed ? -1 : mkstemp(path);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file)
        return bl_complain("%s can't be written: %s.", name, strerror(errno));
    int status = fill(arguments, arena, file, path);
    if (!status && (fflush(file) != 0 || fsync(descriptor) != 0))
        status = bl_complain("%s can't be written: %s.", name, strerror(errno));
    fclose(file);
    if (!status && !bl_backup_is_whole(path, &fault))
        status = complain(fault.message);
    if (status) {
        unlink(path);
        return status;
    }
    if (check_database(arena, path, name) != BL_EXIT_DONE)
        return bl_complain("The copy is kept as %s.", path);
    return bl_file_rename(path, name)
               ? BL_EXIT_DONE
               : bl_complain("%s can't be safely renamed to %s: %s.", path, name, strerror(errno));
}

static int restore(const bl_arguments *arguments, bl_arena *arena) {
    bl_restoration restoration = {arguments->operands[0],
                                  bl_argument(arguments, "data"),
                                  bl_argument(arguments, "accept-damage") != NULL,
                                  {arena, &is_interrupted}};
    bl_store_fault fault;
    bool is_restored = bl_backup_restore(&restoration, &fault);
    print_faults(&restoration.integrity);
    if (!is_restored)
        return complain(fault.message);
    printf("Restored into %s. Sessions and invitations have ended.\n", restoration.folder);
    if (restoration.paused_webhooks)
        printf("Paused webhooks: %d. Resume them if this copy takes the original's place.\n",
               restoration.paused_webhooks);
    return BL_EXIT_DONE;
}

static int verify(const bl_arguments *arguments, bl_arena *arena) {
    const char *name = arguments->operands[0];
    bl_store_fault fault;
    if (bl_entry_at(name, true).type == BL_ENTRY_FOLDER)
        return check_database(arena, bl_arena_print(arena, "%s/backlot.db", name), name);
    return bl_backup_is_whole(name, &fault) ? check_database(arena, name, name) : complain(fault.message);
}

static int run(const bl_arguments *arguments) {
    bl_arena arena = {0};
    const bl_command *command = arguments->command;
    catch_interrupts();
    int status = (command == &bl_backup_command    ? back_up
                  : command == &bl_restore_command ? restore
                                                   : verify)(arguments, &arena);
    bl_arena_free(&arena);
    return status;
}

static bool has_folder(const bl_arguments *arguments) {
    return bl_argument(arguments, "data") != NULL;
}

static const bl_option backup_options[] = {
    {"data", "DIR", "Reads this data folder, served or not, in place of calling a server."},
    BL_URL_OPTION,
    {"token", "TOKEN", "An administrator's.", .variable = "BACKLOT_TOKEN"},
};

static const bl_option restore_options[] = {
    {"data", "DIR", "The data folder to make. It must have no database.", .is_required = true},
    {"accept-damage", NULL, "Restores a database that was damaged before it was backed up."},
};

const bl_command bl_backup_command = {
    .name = "backup",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Copies everything as of one moment into a file, while writes go on.",
    .details = "The copy is checked before it takes its name, so only a sound backup replaces an earlier one.",
    .options = backup_options,
    .option_count = BL_COUNT(backup_options),
    .run = run,
    .is_local = has_folder,
};

const bl_command bl_restore_command = {
    .name = "restore",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Makes a data folder from a backup.",
    .details = "A damaged backup is refused. The copy has a new epoch, no sessions, and its webhooks paused.",
    .options = restore_options,
    .option_count = BL_COUNT(restore_options),
    .run = run,
};

const bl_command bl_verify_command = {
    .name = "verify",
    .operands = "PATH",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Checks a backup or a data folder, and all content against its hash.",
    .details = "The folder may be in use. It exits with 1 when there is damage.",
    .run = run,
};
