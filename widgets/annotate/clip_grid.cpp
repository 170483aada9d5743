#include "widgets/annotate/clip_grid.h"

#include "viz/colours.h"
#include "widgets/annotate/time_strips.h"
#include "widgets/common/plain_text.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QListView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace kinelens {
namespace {

constexpr QSize pictureSize{128, 96};
constexpr int framesInLoop = 12;
constexpr int margin = 4;

class Tile : public QStyledItemDelegate {
public:
    Tile(const OpenProject& project, std::function<QPixmap(const Clip&)> picture, QObject* parent)
        : QStyledItemDelegate(parent), project_(project), picture_(std::move(picture)) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return pictureSize + QSize(2 * margin, 2 * margin + 2 * option.fontMetrics.height());
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Catalog& catalog = project_.catalog();
        const Clip& clip = catalog.clip(index.data().toString());
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        if (selected) painter->fillRect(option.rect, option.palette.color(QPalette::Highlight));
        const QRect picture(option.rect.topLeft() + QPoint(margin, margin), pictureSize);
        painter->fillRect(picture, option.palette.color(QPalette::Window));
        painter->drawPixmap(picture, picture_(clip));

        QRect line(picture.bottomLeft() + QPoint(0, 1), QSize(picture.width(), option.fontMetrics.height()));
        const auto write = [&](const QString& text, QPalette::ColorRole role) {
            painter->setPen(option.palette.color(role));
            painter->drawText(line, Qt::AlignCenter | Qt::TextSingleLine,
                              option.fontMetrics.elidedText(text, Qt::ElideMiddle, line.width()));
        };
        const QColor base = option.palette.color(QPalette::Base);
        painter->fillRect(line, clip.label.isEmpty() ? base : mixed(base, classColour(catalog, clip.label), 0.42));
        if (!clip.label.isEmpty())
            write(catalog.className(clip.label), QPalette::Text);
        else
            write(clip.proposal.label.isEmpty() || project_.isBlind() ? u"no label"_s
                                                                      : catalog.className(clip.proposal.label) + u'?',
                  QPalette::PlaceholderText);
        line.translate(0, line.height());
        write(clip.id, selected ? QPalette::HighlightedText : QPalette::PlaceholderText);
    }

private:
    const OpenProject& project_;
    std::function<QPixmap(const Clip&)> picture_;
};

} // namespace

ClipGrid::ClipGrid(OpenProject& project, ClipBrowser& browser)
    : Panel(u"Grid"_s), browser_(browser), view_(new QListView), loops_(project, pictureSize, framesInLoop) {
    view_->setObjectName(u"grid"_s);
    view_->setAccessibleName(u"Grid of clips"_s);
    view_->setFrameShape(QFrame::NoFrame);
    view_->setFlow(QListView::LeftToRight);
    view_->setWrapping(true);
    view_->setResizeMode(QListView::Adjust);
    view_->setUniformItemSizes(true);
    view_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    view_->setSelectionBehavior(QAbstractItemView::SelectRows);
    view_->setItemDelegate(new Tile(project, [this](const Clip& clip) { return loops_.of(clip, tick_); }, view_));
    browser.share(view_);
    view_->installEventFilter(this);
    body()->addWidget(view_);
    addToTitleBar(quietLabel(u"Select with Shift or Ctrl, then give all a class by its key or name."_s));
    ticks_.setInterval(160);
    connect(&ticks_, &QTimer::timeout, this, [this] {
        ++tick_;
        view_->viewport()->update();
    });
}

bool ClipGrid::eventFilter(QObject* watched, QEvent* event) {
    // Here these keys move among the clips, and not among the frames.
    const auto* key = event->type() == QEvent::ShortcutOverride ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    if (key == nullptr || !QList<int>{Qt::Key_Left, Qt::Key_Right, Qt::Key_Home, Qt::Key_End}.contains(key->key()))
        return Panel::eventFilter(watched, event);
    event->accept();
    return true;
}

void ClipGrid::showEvent(QShowEvent* /*event*/) {
    ticks_.start();
    browser_.giveKeyboardTo(view_);
    view_->scrollTo(view_->currentIndex());
}

void ClipGrid::hideEvent(QHideEvent* /*event*/) {
    ticks_.stop();
    browser_.giveKeyboardTo(nullptr);
}

} // namespace kinelens
