package io.duckula.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
    @TempDir
    Path folder;

    @Test
    void leavesTheUsersOwnFilesAndWhatLinksLeadTo() throws IOException {
        Path data = open(Files.createDirectory(folder.resolve("data")));
        Path mine = open(Files.createFile(data.resolve("mine")));
        Path outside = open(Files.createDirectory(folder.resolve("outside")));
        Files.createSymbolicLink(data.resolve("plugins"), outside);
        Path log = open(Files.createFile(
                open(Files.createDirectory(data.resolve("logs"))).resolve("job.log")));

        DataFolder.protect(new Installation(folder.resolve("home"), data));

        assertThat(mode(data)).isEqualTo(mode(log)).isEqualTo("rwx------");
        assertThat(mode(mine)).isEqualTo(mode(outside)).isEqualTo("rwxr-xr-x");
    }

    @Test
    void restrictsOnlyItsOwnEntriesInASharedFolder() throws IOException {
        Path data = Files.setAttribute(Files.createDirectory(folder.resolve("data")), "unix:mode", 01777);
        Path logs = open(Files.createDirectory(data.resolve("logs")));

        DataFolder.protect(new Installation(folder.resolve("home"), data));

        assertThat(mode(data)).isEqualTo("rwxrwxrwx");
        assertThat(mode(logs)).isEqualTo("rwx------");
    }

    private static Path open(Path file) throws IOException {
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private static String mode(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
