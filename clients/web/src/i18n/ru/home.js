/** @type {Words} */
export default {
  // The home page
  "home.playDaily": "Играть расклад дня",
  "home.learn": "Научиться за две минуты",
  "home.playRanked": "Я знаю правила: играть расклад дня",
  "home.resumeDaily": "Продолжить расклад дня",
  "home.resume": "Продолжить",
  "home.practice": "Тренировка",
  "home.practiceText": "Случайный решаемый расклад или любой из миллиона по номеру.",
  "home.deal": "Раздать карты",
  "home.rules": "Как играть",
  "home.watch": "Смотреть гонки",
  "home.import": "Загрузить решение",
  "home.heat": "Ближайший заезд: {time}",
  "home.heatNow": "Заезд уже идёт",
  "home.heatText": "Все играют расклад дня одновременно. Это ваша зачётная попытка.",
  "home.heatEntrants": {
    one: "Записался {count} игрок.",
    few: "Записались {count} игрока.",
    many: "Записались {count} игроков.",
  },
  "home.heatEnter": "Записаться",
  "home.heatOpen": "Вы записаны: открыть заезд",
  "home.now": "Сейчас и скоро",
  "home.attempts": {
    one: "Идёт {count} попытка на раскладе дня",
    few: "Идут {count} попытки на раскладе дня",
    many: "Идёт {count} попыток на раскладе дня",
  },
  "home.races": {
    one: "Идёт {count} гонка",
    few: "Идут {count} гонки",
    many: "Идёт {count} гонок",
  },
  "home.lobbies": {
    one: "В {count} гонке есть места",
    few: "В {count} гонках есть места",
    many: "В {count} гонках есть места",
  },
  "home.event": "Турнир для компании",
};
