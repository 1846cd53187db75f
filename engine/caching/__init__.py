"""What is kept between runs. It is only ever a speed-up."""
