package io.duckula.plugin.change;

import java.util.List;

record PlainColumn(
        String name,
        ColumnType type,
        String declaredType,
        int nativeType,
        boolean unsigned,
        boolean nullable,
        boolean generated,
        int scale,
        List<String> labels,
        String charset)
        implements Column {}
