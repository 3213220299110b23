type Words = import("./language.js").Words;
