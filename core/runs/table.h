#pragma once

#include <QJsonObject>
#include <QStringList>
#include <QVariantList>

namespace kinelens {

/// Results in rows, with the clips behind each, and the way to chart them.
struct Table {
    enum class Unit : quint8 { Text, Count, Share, Number, Chance };

    struct Column {
        QString name;
        Unit unit = Unit::Text;
    };

    struct Row {
        QVariantList cells; ///< An invalid one is blank.
        QString query;      ///< For its clips, unless it lists them.
        QStringList clips;
    };

    /// The numbers are those of columns.
    struct Plot {
        /// Bars and Heat are named by `x`. The `y` of Points are the height, the group, and "no" for a cross.
        enum class Kind : quint8 { None, Bars, Lines, Points, Heat };

        Kind kind = Kind::None;
        qsizetype x = 0;
        QList<qsizetype> y;
        qsizetype low = -1; ///< A bar's interval is in this column and the next.
        QString yTitle;
        bool diagonal = false;
    };

    QString title;
    QList<Column> columns;
    QList<Row> rows;
    QString note; ///< What it shows and how, or why it is empty.
    Plot plot;

    /// The first row is the header.
    static Table ofTexts(const QString& title, QList<QStringList> texts);

    /// As people read it.
    QString text(qsizetype row, qsizetype column) const;
    /// With the header first.
    QList<QStringList> texts() const;

    /// Shares are from 0 to 1, and nothing is rounded.
    QByteArray toCsv() const;
    /// It needs the package booktabs.
    QByteArray toLatex() const;
    QJsonObject toJson() const;
    /// As its suffix says: .csv or .tex.
    void save(const QString& path) const;
};

} // namespace kinelens
