import java.math.BigDecimal;
import java.sql.Date;
import java.util.Arrays;
import java.util.StringJoiner;

/**
 * One row of employees. A field is null where its column is NULL.
 */
public class employees {

    private static final String[] NAMES = { "emp_no", "birth_date", "first_name", "last_name", "gender", "hire_date", "salary", "dept_no" };

    private Integer emp_no;

    private Date birth_date;

    private String first_name;

    private String last_name;

    private String gender;

    private Date hire_date;

    private BigDecimal salary;

    private Integer dept_no;

    public Integer get_emp_no() {
        return emp_no;
    }

    public void set_emp_no(Integer value) {
        this.emp_no = value;
    }

    public Date get_birth_date() {
        return birth_date;
    }

    public void set_birth_date(Date value) {
        this.birth_date = value;
    }

    public String get_first_name() {
        return first_name;
    }

    public void set_first_name(String value) {
        this.first_name = value;
    }

    public String get_last_name() {
        return last_name;
    }

    public void set_last_name(String value) {
        this.last_name = value;
    }

    public String get_gender() {
        return gender;
    }

    public void set_gender(String value) {
        this.gender = value;
    }

    public Date get_hire_date() {
        return hire_date;
    }

    public void set_hire_date(Date value) {
        this.hire_date = value;
    }

    public BigDecimal get_salary() {
        return salary;
    }

    public void set_salary(BigDecimal value) {
        this.salary = value;
    }

    public Integer get_dept_no() {
        return dept_no;
    }

    public void set_dept_no(Integer value) {
        this.dept_no = value;
    }

    private Object[] values() {
        return new Object[] { emp_no, birth_date, first_name, last_name, gender, hire_date, salary, dept_no };
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof employees && Arrays.deepEquals(values(), ((employees) other).values());
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(values());
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", getClass().getSimpleName() + "{", "}");
        Object[] values = values();
        for (int i = 0; i < values.length; i++) {
            text.add(NAMES[i] + "=" + (values[i] instanceof byte[] ? Arrays.toString((byte[]) values[i]) : values[i]));
        }
        return text.toString();
    }
}
