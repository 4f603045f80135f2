package com.example.mongodb;

import com.mongodb.ConnectionString;
import com.mongodb.MongoBulkWriteException;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoCredential;
import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.WriteConcern;
import com.mongodb.bulk.BulkWriteError;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.WriteModel;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Code;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Options;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.bson.Document;

/** Replaces and deletes whole documents, in order, so that sending a change twice does no harm. */
final class MongoReceiver implements Receiver {
    /** BadValue, DocumentValidationFailure and DuplicateKey: MongoDB will never take this document. */
    private static final Set<Integer> BAD_DOCUMENT = Set.of(2, 121, 11000);

    private static final int UNAUTHORIZED = 13;

    private final MongoClient client;
    private final MongoDatabase database;

    MongoReceiver(Options options) {
        ConnectionString url = new ConnectionString(options.get("url"));
        MongoClientSettings.Builder settings = MongoClientSettings.builder()
                // The host retries, and shows the outage in the job's status meanwhile.
                .applyToClusterSettings(cluster -> cluster.serverSelectionTimeout(5, TimeUnit.SECONDS))
                .applyConnectionString(url)
                // A change that is reported as durable is never sent again.
                .writeConcern(WriteConcern.MAJORITY.withJournal(true));
        if (options.get("user") != null) {
            settings.credential(MongoCredential.createCredential(
                    options.get("user"),
                    url.getDatabase(),
                    options.get("password").toCharArray()));
        }
        client = MongoClients.create(settings.build());
        database = client.getDatabase(url.getDatabase());
        try {
            database.runCommand(new Document("ping", 1));
        } catch (MongoException e) {
            client.close();
            throw explain(e);
        }
    }

    /** A new key is a new {@code _id}, so the host sends a delete and an insert instead. */
    @Override
    public boolean moves(Change update) {
        return update.table().key().stream().anyMatch(column -> !update.before().sameValue(column, update.after()));
    }

    /** What this throws counts as the failure of every change that has no report yet. */
    @Override
    public void send(Batch batch) {
        int start = 0;
        while (start < batch.size()) {
            String collection = Documents.collection(batch.change(start).table());
            List<WriteModel<Document>> writes = new ArrayList<>();
            int end = start;
            while (end < batch.size()
                    && Documents.collection(batch.change(end).table()).equals(collection)) {
                writes.add(write(batch.change(end++)));
            }
            try {
                database.getCollection(collection).bulkWrite(writes);
            } catch (MongoBulkWriteException e) {
                reportBadDocument(batch, start, e);
                throw explain(e);
            } catch (MongoException e) {
                throw explain(e);
            }
            IntStream.range(start, end).forEach(batch::durable);
            start = end;
        }
    }

    @Override
    public void close() {
        client.close();
    }

    private static WriteModel<Document> write(Change change) {
        Document id = Documents.id(change.row());
        return change.operation() == Operation.DELETE
                ? new DeleteOneModel<>(id)
                : new ReplaceOneModel<>(id, Documents.of(change.row()), new ReplaceOptions().upsert(true));
    }

    /** An ordered bulk write stops at its first error, having written all before it. */
    private static void reportBadDocument(Batch batch, int start, MongoBulkWriteException failure) {
        if (failure.getWriteConcernError() != null) {
            return;
        }
        BulkWriteError error = failure.getWriteErrors().get(0);
        int index = start + error.getIndex();
        IntStream.range(start, index).forEach(batch::durable);
        if (BAD_DOCUMENT.contains(error.getCode())) {
            batch.failed(
                    index,
                    new BadRowException(
                            Code.of("mongodb-bad-row"),
                            "MongoDB refuses the document: " + error.getMessage() + ".",
                            "Correct the row, or the collection's validator or indexes."));
        }
    }

    private static DuckulaException explain(MongoException failure) {
        if (failure instanceof MongoSecurityException
                || (failure instanceof MongoCommandException && failure.getCode() == UNAUTHORIZED)) {
            return new FatalException(
                    Code.of("mongodb-login"), "MongoDB refuses the user.", "Check its password and its roles.", failure);
        }
        return new RetriableException(
                Code.of("mongodb-unavailable"),
                "Cannot write to MongoDB: " + failure.getMessage() + ".",
                "Check that it runs.",
                failure);
    }
}
