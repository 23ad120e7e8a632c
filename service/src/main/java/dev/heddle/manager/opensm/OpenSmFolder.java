package dev.heddle.manager.opensm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The files of an export, the lines for {@code opensm.conf} that name them, and notes for the operator. */
public final class OpenSmFolder {
    public static final String USUAL_PATH = "/etc/opensm/heddle";

    /** What means the same to OpenSM and to a shell, without quotes. */
    public static final Pattern PLAIN_PATH = Pattern.compile("/[\\w./@+-]{0,200}");

    public static final String README = "README";

    static final String TABLES = "lfts.dump";

    interface Bytes {
        void writeTo(OutputStream out) throws IOException;
    }

    interface Text {
        void writeTo(Writer out) throws IOException;
    }

    private final String path;
    private final Map<String, Bytes> files = new LinkedHashMap<>();
    private final StringBuilder options = new StringBuilder();
    private final List<String> notes = new ArrayList<>();

    /** @param path where OpenSM will find the files */
    OpenSmFolder(String path) {
        this.path = path.replaceFirst("/+$", "");
    }

    /** Returns the file's path. */
    String add(String name, Bytes content) {
        files.put(name, content);
        return path + "/" + name;
    }

    String addText(String name, Text content) {
        return add(name, text(content));
    }

    void set(String option, Object value) {
        options.append(option).append(' ').append(value).append('\n');
    }

    void note(String text) {
        notes.add(text);
    }

    public void writeZip(OutputStream out) throws IOException {
        Map<String, Bytes> all = new LinkedHashMap<>();
        all.put(README, text(file -> file.append(readme())));
        all.put(
                "opensm.conf",
                text(file -> file.append("\n# From Heddle: see " + path + "/" + README + "\n" + options)));
        all.putAll(files);
        // Closing would end the archive properly even after a failure, which would then go unnoticed.
        ZipOutputStream zip = new ZipOutputStream(out);
        zip.setLevel(Deflater.BEST_SPEED);
        for (Map.Entry<String, Bytes> file : all.entrySet()) {
            zip.putNextEntry(new ZipEntry(file.getKey()));
            file.getValue().writeTo(zip);
        }
        zip.finish();
    }

    private static Bytes text(Text content) {
        return bytes -> {
            Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8));
            content.writeTo(out);
            out.flush();
        };
    }

    private String readme() {
        StringBuilder text = new StringBuilder("""
                These files belong in %1$s on each of OpenSM's hosts. Export them again if the fabric changes first.

                1. Stop every Heddle. The fabric keeps forwarding.
                2. Put the files in force. Later lines of opensm.conf win, but flags such as -R win over both.
                       cat %1$s/opensm.conf >> /etc/opensm/opensm.conf
                       cp %1$s/guid2lid /var/cache/opensm/guid2lid
                3. Start OpenSM, and wait for SUBNET UP.
                """.formatted(path));
        if (files.containsKey(TABLES)) {
            text.append("""
                    4. Remove the tables. While they are there, OpenSM routes no new host and no failed link.
                           rm %s/%s
                    """.formatted(path, TABLES));
        }
        notes.forEach(note -> text.append('\n').append(note).append('\n'));
        return text.toString();
    }
}
