// A caller's mistake is a status with a cause, and leaves no verdict that accepts.

#include "check.h"

static void refuses(sigsieve_setting setting, const char *cause) {
    sigsieve_verifier *verifier = (sigsieve_verifier *)&setting;
    FAILS(sigsieve_verifier_new(&setting, 1, &verifier), ARGUMENT, cause);
    CHECK(verifier == NULL);
}

static void fails_whole(const sigsieve_verifier *verifier, sigsieve_record second, const char *cause) {
    sigsieve_record records[] = {{.scheme = "bls-g1-basic"}, second};
    sigsieve_verdict verdicts[] = {{.kind = SIGSIEVE_VALID}, {.kind = SIGSIEVE_VALID}};
    FAILS(sigsieve_verify(verifier, records, 2, verdicts), ARGUMENT, cause);
    CHECK(verdicts[0].kind == SIGSIEVE_UNVERIFIED && verdicts[1].kind == SIGSIEVE_UNVERIFIED);
}

int main(void) {
    sigsieve_verdict zeroed = {0};
    CHECK(zeroed.kind == SIGSIEVE_UNVERIFIED && zeroed.kind != SIGSIEVE_VALID);
    CHECK(!strcmp(sigsieve_last_error(), ""));

    refuses((sigsieve_setting){0}, "0 is no kind of setting");
    refuses((sigsieve_setting){.kind = SIGSIEVE_SET_SCHEME}, "no name or number");
    refuses((sigsieve_setting){.kind = SIGSIEVE_SET_SCHEME, .name = "rsa"}, "unknown scheme");
    refuses((sigsieve_setting){.kind = SIGSIEVE_SET_SCHEME, .name = "\xff"}, "not UTF-8");
    refuses((sigsieve_setting){.kind = SIGSIEVE_SET_LOW_S, .number = 2}, "no name or number");
    refuses((sigsieve_setting){.kind = SIGSIEVE_SET_KEY, .bytes = {NULL, 48}}, "is null");
    refuses((sigsieve_setting){.kind = SIGSIEVE_SET_SDL, .bytes = text("x := (")}, "x := (");

    sigsieve_verifier *verifier;
    sigsieve_setting twice[] = {{.kind = SIGSIEVE_SET_LOW_S, .number = 1}, {.kind = SIGSIEVE_SET_LOW_S}};
    FAILS(sigsieve_verifier_new(twice, 2, &verifier), ARGUMENT, "occurs twice");
    sigsieve_setting both[] = {{.kind = SIGSIEVE_SET_SCHEME, .name = "hess"}, {.kind = SIGSIEVE_SET_SDL}};
    FAILS(sigsieve_verifier_new(both, 2, &verifier), ARGUMENT, "pinned twice");
    FAILS(sigsieve_verifier_new(NULL, 0, NULL), ARGUMENT, "out is null");
    FAILS(sigsieve_verifier_new(NULL, 1, &verifier), ARGUMENT, "settings is null");
    OK(sigsieve_verifier_new(NULL, 0, &verifier));
    OK(sigsieve_verify(verifier, NULL, 0, NULL));
    FAILS(sigsieve_verify(verifier, NULL, 1, NULL), ARGUMENT, "verdicts is null");
    FAILS(sigsieve_verify(verifier, NULL, 1, &zeroed), ARGUMENT, "records is null");
    FAILS(sigsieve_verify(verifier, NULL, SIZE_MAX, &zeroed), ARGUMENT, "longer than memory");

    sigsieve_field unknown = {.kind = 99}, nameless = {.kind = SIGSIEVE_FIELD_CONTEXT};
    fails_whole(NULL, (sigsieve_record){0}, "verifier is null");
    fails_whole(verifier, (sigsieve_record){.key = {NULL, 1}}, "record 1: key is null");
    fails_whole(verifier, (sigsieve_record){.message = {text("").data, SIZE_MAX}}, "longer than memory");
    fails_whole(verifier, (sigsieve_record){.field_count = 1}, "fields is null");
    fails_whole(verifier, (sigsieve_record){.fields = &unknown, .field_count = 1}, "99 is no kind");
    fails_whole(verifier, (sigsieve_record){.fields = &nameless, .field_count = 1}, "has no name");

    // What may have come from outside fails its record alone.
    char long_name[2000] = {0};
    for (size_t i = 0; i + 2 < sizeof long_name; i += 2) memcpy(long_name + i, "\xc3\xa9", 2);
    sigsieve_record records[] = {{0}, {.scheme = "\xff"}, {.scheme = long_name}};
    sigsieve_verdict verdicts[3];
    OK(sigsieve_verify(verifier, records, 3, verdicts));
    for (size_t i = 0; i < 3; i++) {
        CHECK(verdicts[i].kind == SIGSIEVE_MALFORMED);
        CHECK(memchr(verdicts[i].detail, 0, sizeof verdicts[i].detail));
    }
    CHECK(!strcmp(verdicts[1].reason, "text-encoding") && !strcmp(verdicts[2].reason, "unknown-scheme"));

    sigsieve_verifier_free(verifier);
    sigsieve_verifier_free(NULL);
}
