//! A second opinion: the referee, and the verification of tables against it.

mod referee;
