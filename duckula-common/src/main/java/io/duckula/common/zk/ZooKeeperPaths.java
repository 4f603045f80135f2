package io.duckula.common.zk;

import org.apache.curator.utils.ZKPaths;

/** Where everything is kept in ZooKeeper. Each method gives an absolute path; a kind is given by its lower-case name. */
public record ZooKeeperPaths(String root) {
    /** It exists once the root is being restricted to a login, and has been written to once every node is. */
    public String access() {
        return ZKPaths.makePath(root, "access");
    }

    /** The parent of all specs. Its version changes with every change to any of them. */
    public String specs() {
        return ZKPaths.makePath(root, "specs");
    }

    /** The parent of the specs of one kind. */
    public String specs(String kind) {
        return ZKPaths.makePath(specs(), kind);
    }

    /** One spec. */
    public String spec(String kind, String id) {
        return ZKPaths.makePath(specs(kind), id);
    }

    /** The parent of all that jobs store. */
    public String jobs() {
        return ZKPaths.makePath(root, "jobs");
    }

    /** Where the consoles elect the one that sends webhooks. */
    public String webhookElection() {
        return ZKPaths.makePath(root, "webhook-election");
    }

    /** The parent of everything that a job stores while it runs; deleted with the job's spec. */
    public String job(String kind, String id) {
        return ZKPaths.makePath(root, "jobs", kind, id);
    }

    /** A job's lock. It has an ephemeral child for each process that runs the job or stands by. */
    public String lock(String kind, String id) {
        return ZKPaths.makePath(job(kind, id), "lock");
    }

    /** The parent of a job's dead letters. */
    public String deadLetters(String kind, String id) {
        return ZKPaths.makePath(job(kind, id), "dead-letters");
    }

    /** The key of the mask {@code hash}. */
    public String hashKey() {
        return ZKPaths.makePath(root, "hash-key");
    }

    /** It has an ephemeral child for each process that has the next key, until that has become the key. */
    public String keyHolders() {
        return ZKPaths.makePath(root, "key-holders");
    }

    /** The console's users and API tokens. */
    public String accounts() {
        return ZKPaths.makePath(root, "console", "accounts");
    }

    /** It has a sequential child for each entry of the console's audit log. */
    public String audit() {
        return ZKPaths.makePath(root, "console", "audit");
    }

    /** The concrete names of a declared index. */
    public String index(String id) {
        return ZKPaths.makePath(root, "indexes", id);
    }

    /** It has an ephemeral child for each open receiver that writes to the index. */
    public String indexWriters(String id) {
        return ZKPaths.makePath(index(id), "writers");
    }

    /** The parent of what the jobs of one MySQL instance share. */
    public String instance(String id) {
        return ZKPaths.makePath(root, "instances", id);
    }

    /** One of the scheduler's nodes, such as {@code leader}. */
    public String fleet(String name) {
        return ZKPaths.makePath(root, "fleet", name);
    }
}
